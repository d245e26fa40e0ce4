package dev.holdfast.dashboard;

import java.util.List;
import java.util.Map;

/** An HTTP response, for a server to send as it is. It is not for users to implement. */
public interface DashboardResponse {

    /** Returns the status code. */
    int status();

    /** Returns the headers but for {@code Content-Length}. A {@code Location} is relative, and must stay so. */
    Map<String, List<String>> headers();

    /** Returns the body, which may be empty. For {@code HEAD} it is that of a {@code GET}, for the server to drop. */
    byte[] body();
}
