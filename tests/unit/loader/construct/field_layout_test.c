#include <criterion/criterion.h>
#include <stdlib.h>

#include "loader/construct/field_layout.h"
#include "loader/registry/records.h"

typedef struct {
    Field fields[8];
    ClassLife life;
    Class *class;
} Toy;

/* `types` has a descriptor character for each field. */
static void toy_init(Toy *toy, const Toy *super, const char *types, uint16_t access)
{
    *toy = (Toy){.class = xcalloc(1, sizeof(Class))};
    Class *class = toy->class;
    class->name = SYMBOL("Toy");
    class->super = super ? super->class : NULL;
    class->life = &toy->life;
    class->fields = toy->fields;
    for (; *types; types++)
        toy->fields[class->field_count++] =
            (Field){.holder = class, .type = (uint8_t)*types, .access = access};
}

static void toy_free(Toy *toy)
{
    free((void *)toy->class->layout.runs);
    free(toy->class);
}

static void expect_offsets(const Toy *toy, const uint32_t *offsets)
{
    for (uint32_t i = 0; i < toy->class->field_count; i++)
        cr_expect_eq(toy->fields[i].offset, offsets[i], "field %u is at %u", i, toy->fields[i].offset);
}

Test(layout, a_subclass_fills_the_gaps_and_continues_the_run)
{
    Toy base;
    Toy derived;
    toy_init(&base, NULL, "L", 0);
    cr_assert(layout_instance(base.class));
    toy_init(&derived, &base, "BLJSL", 0);
    cr_assert(layout_instance(derived.class));

    expect_offsets(&base, (uint32_t[]){8});
    expect_offsets(&derived, (uint32_t[]){22, 12, 24, 20, 16});
    const GcLayout *layout = &derived.class->layout;
    cr_expect_eq(layout->size_bytes, 32);
    cr_assert_eq(layout->run_count, 1);
    cr_expect_eq(layout->runs[0].offset_bytes, 8);
    cr_expect_eq(layout->runs[0].count, 3);
    cr_expect_eq(base.class->layout.runs[0].count, 1);
    toy_free(&derived);
    toy_free(&base);
}

Test(layout, a_referent_is_in_no_run)
{
    Toy reference;
    toy_init(&reference, NULL, "LLLL", 0);
    reference.class->name = SYMBOL("java/lang/ref/Reference");
    reference.fields[0].name = SYMBOL("referent");
    cr_assert(layout_instance(reference.class));
    cr_assert_eq(reference.class->layout.run_count, 1);
    cr_expect_eq(reference.class->layout.runs[0].offset_bytes, 12);
    cr_expect_eq(reference.class->layout.runs[0].count, 3);
    toy_free(&reference);
}

Test(layout, static_references_come_first)
{
    Toy toy;
    toy_init(&toy, NULL, "DLILL", ACC_STATIC);
    StaticLayout statics = layout_statics(toy.class, 96);
    expect_offsets(&toy, (uint32_t[]){112, 96, 108, 100, 104});
    cr_expect_eq(statics.ref_count, 3);
    cr_expect_eq(statics.size_bytes, 120);
    toy_free(&toy);
}
