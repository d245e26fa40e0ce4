package dev.holdfast.spring.internal.json;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfast.codec.CodecFactory;
import dev.holdfast.codec.JacksonCodecs;
import dev.holdfast.internal.codec.StandardCodecs;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.ClassUtils;

/** Chooses the format of payloads: the application's own factory, or else its JSON mapper, or else Holdfast's. */
@Configuration(proxyBeanMethods = false)
public final class JsonConfiguration {

    @Bean
    @ConditionalOnMissingBean
    CodecFactory holdfastCodecs(ApplicationContext context) {
        boolean hasJackson3 = ClassUtils.isPresent("tools.jackson.databind.json.JsonMapper", context.getClassLoader());
        return hasJackson3 ? Jackson3Mapper.findCodecs(context).orElseGet(() -> jackson2(context)) : jackson2(context);
    }

    private static CodecFactory jackson2(ApplicationContext context) {
        ObjectMapper mapper = context.getBeanProvider(ObjectMapper.class).getIfUnique();
        return mapper != null && mapper.getFactory().getFormatName().equals("JSON")
                ? new JacksonCodecs(mapper)
                : new StandardCodecs();
    }
}
