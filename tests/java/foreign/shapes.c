/* Functions of every shape that the calling convention treats differently. Each `relay_` one passes its
 * arguments to Java and returns what Java returns. */
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

typedef struct {
    int64_t a, b;
} Longs;
typedef struct {
    double a, b;
} Doubles;
typedef struct {
    int32_t a;
    double b;
} IntDouble;
typedef struct {
    double a;
    int64_t b;
} DoubleLong;
typedef struct {
    float a, b, c;
} Floats;
typedef struct {
    int64_t a, b, c, d;
} Large;
typedef struct {
    int8_t a, b, c;
} Small;

#define SHAPE(Type)                                          \
    EXPORT Type next_##Type(Type value)                      \
    {                                                        \
        value.a += 1;                                        \
        value.b *= 2;                                        \
        return value;                                        \
    }                                                        \
    EXPORT Type relay_##Type(Type (*java)(Type), Type value) \
    {                                                        \
        return next_##Type(java(value));                     \
    }

SHAPE(Longs)
SHAPE(Doubles)
SHAPE(IntDouble)
SHAPE(DoubleLong)
SHAPE(Floats)
SHAPE(Large)
SHAPE(Small)

#define MANY_PARAMETERS                                                                                   \
    int8_t a, float b, int16_t c, double d, uint16_t e, float f, int32_t g, double h, int64_t i, float j, \
        bool k, double l, int8_t m, float n, int64_t o, double p, int16_t q, float r, int32_t s, double t

EXPORT Doubles many(MANY_PARAMETERS)
{
    return (Doubles){(double)(a + 2 * (int64_t)c + 3 * (int64_t)e + 4 * (int64_t)g + 5 * i + 6 * (int64_t)k +
                              7 * (int64_t)m + 8 * o + 9 * (int64_t)q + 10 * (int64_t)s),
                     b + 2 * d + 3 * f + 4 * h + 5 * j + 6 * l + 7 * n + 8 * p + 9 * r + 10 * t};
}

EXPORT float relay_many(float (*java)(MANY_PARAMETERS))
{
    return 2 * java(-1, 2.5F, -3, 4.5, 65535, 6.5F, -7, 8.5, INT64_MIN, 10.5F, true, 12.5, -13, 14.5F, 15,
                    16.5, -17, 18.5F, 19, 20.5);
}

EXPORT int8_t negate(int8_t value)
{
    return (int8_t)-value;
}

EXPORT int fail(int code)
{
    errno = code;
    return -1;
}

EXPORT int on_new_thread(void *(*java)(void *))
{
    pthread_t thread;
    return pthread_create(&thread, NULL, java, NULL) || pthread_join(thread, NULL);
}
