package dev.holdfast.hook;

import dev.holdfast.Job;
import java.util.List;

/** A call of a handler, as an {@link Interceptor} sees it. */
public interface HandlerCall {

    /** Returns the call's job, or all the jobs of a batch. They come from one source. */
    List<? extends Job<?>> jobs();

    /** Runs the interceptors that follow, and then the handler. It throws what they throw. */
    void proceed() throws Exception;
}
