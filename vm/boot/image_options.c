#include "vm/boot/image_options.h"

#include "loader/find/image.h"
#include "vm/boot/java_home.h"

char *image_options_read(const char *const *arguments, size_t count)
{
    const char *given = NULL;
    for (size_t i = 0; i < count; i++)
        given = text_after(arguments[i], "-Djava.home=") ?: given;
    AUTO_FREE char *home = java_home_find(given);
    AUTO_FREE char *problem = NULL;
    Image *image = home ? image_open_shared(home, &problem) : NULL;
    return image ? image_read_options(image) : NULL;
}
