#include "vm/code/print.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"
#include "runtime/options/options.h"
#include "vm/code/instruction.h"
#include "vm/code/optimized.h"
#include "vm/code/patch.h"

#define LEFT_COLUMN_WIDTH 44

static void describe_pool_entry(Buffer *out, const Class *holder, uint32_t index)
{
    PoolTag tag = pool_tag(holder, index);
    if (tag == POOL_CLASS)
        buffer_printf(out, " %s", pool_class_name(holder, index)->text);
    else if ((tag >= POOL_FIELDREF && tag <= POOL_INTERFACE_METHODREF) || tag >= POOL_DYNAMIC)
        buffer_printf(out, " %s", pool_member(holder, index).name->text);
    else
        buffer_printf(out, " #%u", index);
}

void print_bytecode(Buffer *out, const Method *method, uint32_t bci)
{
    const uint8_t *code = method_body(method).bytecode, *bytecode = code + bci;
    uint8_t opcode = *bytecode;
    LocalAccess access;
    bool local = bytecode_local_access(bytecode, &access);
    buffer_printf(out, "%s", bytecode_name(local ? access.opcode : opcode));
    if (local)
        buffer_printf(out, " %u", access.index);
    if (local && access.opcode == BC_IINC)
        buffer_printf(out, " %d", opcode == BC_WIDE ? (int16_t)read_u16(bytecode + 4) : (int8_t)bytecode[2]);
    if (bytecode_target_count(code, bci))
        buffer_printf(out, " %" PRId64, bytecode_target(code, bci, 0));
    if (opcode == BC_BIPUSH || opcode == BC_NEWARRAY || opcode == BC_SIPUSH)
        buffer_printf(out, " %d",
                      opcode == BC_SIPUSH ? (int16_t)read_u16(bytecode + 1) : (int8_t)bytecode[1]);
    if (opcode == BC_LDC)
        describe_pool_entry(out, method_version(method), bytecode[1]);
    if (opcode == BC_LDC_W || opcode == BC_LDC2_W || (opcode >= BC_GETSTATIC && opcode <= BC_NEW) ||
        opcode == BC_ANEWARRAY || opcode == BC_CHECKCAST || opcode == BC_INSTANCEOF ||
        opcode == BC_MULTIANEWARRAY)
        describe_pool_entry(out, method_version(method), read_u16(bytecode + 1));
}

static void describe_instruction(Buffer *out, const Code *code, const Site *site)
{
    Instruction instruction = instruction_read(code, site);
    const OpInfo *info = &op_infos[instruction.op];
    bool resolved = site_is_resolved(code, site);
    buffer_printf(out, "%5u  ", site->offset);
    if (info->out_offset)
        buffer_printf(out, "s%u = ", instruction.out);
    buffer_printf(out, "%s", !resolved && info->flags & OP_CALL ? "call" : info->name);
    for (uint32_t i = 0; i < instruction.input_count; i++)
        buffer_printf(out, " s%u", instruction_inputs(&instruction)[i].slot);
    if (resolved && info->flags & OP_CALL) {
        const Method *callee = method_area_at((uint32_t)IMMEDIATE(&instruction, method));
        buffer_printf(out, " %s.%s", class_external_name(callee->holder), callee->name->text);
    } else {
        unsigned first = resolved ? 0 : info->immediate_count - (info->general_form != OP_NONE);
        for (unsigned i = first; i < info->immediate_count; i++)
            if (info->immediate_names[i] == IMMEDIATE_id)
                buffer_printf(out, " %s",
                              class_external_name(class_from_id((uint32_t)instruction.immediates[i])));
            else
                buffer_printf(out, " %" PRId64, instruction.immediates[i]);
    }
    for (uint32_t i = 0; i < instruction_target_count(&instruction); i++)
        buffer_printf(out, "%s%u", i ? " " : " -> ", instruction_target(&instruction, site, i));
    buffer_printf(out, "%s", resolved ? "" : " (unresolved)");
}

static void pad_left_column(Buffer *out, size_t line_start)
{
    int used = (int)(out->length - line_start);
    buffer_printf(out, "%*s", used < LEFT_COLUMN_WIDTH ? LEFT_COLUMN_WIDTH - used : 1, "");
}

/* Bytecodes that became no instruction stand on lines of their own. */
static void list_first_level(Buffer *out, const Code *code)
{
    MethodBody body = code->method->code_attribute ? method_body(code->method) : (MethodBody){0};
    uint32_t next = 0;
    for (const Site *site = code->sites; site < code->sites + code->site_count; site++) {
        bool has_bci = !op_has(site->op, OP_EMPTY);
        bool is_own = has_bci && op_family(site->op) != FAMILY_counter && site->op != OP_catch;
        size_t line_start = out->length;
        while (has_bci && next < body.length && next < (uint32_t)site->bci + is_own) {
            bool beside = next == site->bci;
            buffer_printf(out, "%4u ", next);
            print_bytecode(out, code->method, next);
            next += bytecode_length(body.bytecode, next, body.length);
            if (!beside) {
                buffer_printf(out, "\n");
                line_start = out->length;
            }
        }
        pad_left_column(out, line_start);
        describe_instruction(out, code, site);
        buffer_printf(out, "\n");
    }
}

static void list_optimized(Buffer *out, const Code *code)
{
    for (uint32_t i = 0; i < code->site_count; i++) {
        size_t line_start = out->length;
        int depth = 0;
        for (const Scope *scope = code->scopes[i]; scope->caller; scope = scope->caller)
            depth++;
        if (!op_has(code->sites[i].op, OP_EMPTY))
            buffer_printf(out, "%*s%s@%u", depth, "", code->scopes[i]->method->name->text,
                          code->sites[i].bci);
        pad_left_column(out, line_start);
        describe_instruction(out, code, &code->sites[i]);
        buffer_printf(out, "\n");
    }
}

void print_code_if_wanted(const Code *code)
{
    if (!options.print_code)
        return;
    const Method *method = code->method;
    AUTO_FREE char *name = xasprintf("%s.%s", class_external_name(method->holder), method->name->text);
    if (fnmatch(options.print_code, name, FNM_NOESCAPE) != 0)
        return;
    Buffer out = {0};
    buffer_printf(&out, "%s%s: %s, %u slots\n", name, method->descriptor->text,
                  !code->optimized              ? "first-level code"
                  : code->optimized->entry_site ? "optimised code for a running loop"
                                                : "optimised code",
                  code->frame_slots);
    if (code->optimized)
        list_optimized(&out, code);
    else
        list_first_level(&out, code);
    (void)puts(out.bytes);
    (void)fflush(stdout);
    free(out.bytes);
}
