/* The records are in the layouts that libmanagement_ext reads. */
#include "vm/management/command_bean.h"

#include <stdlib.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "vm/native/env.h"
#include "vm/tools/command.h"

#define ILLEGAL_ARGUMENT "java/lang/IllegalArgumentException"

struct CommandInfo {
    const char *name, *description, *impact;
    CommandPermission permission;
    int parameter_count;
    jboolean enabled;
};

struct ParameterInfo {
    const char *name, *description, *type, *default_text;
    jboolean mandatory, is_option, repeats;
    int position;
};

jobjectArray management_command_names(JNIEnv *env)
{
    JNI_ENTER(env);
    VECTOR(const char *) names = {0};
    for (const Command *command = commands; command->name; command++)
        if (command_is_offered(command, FROM_BEAN))
            VECTOR_PUSH(&names, command->name);
    Ref array = string_array_new(t, names.items, (int32_t)names.count);
    free((void *)names.items);
    return jni_local(t, array);
}

/* The bean asks only about the names that it was given. */
static const Command *command_named(Ref name)
{
    AUTO_FREE char *text = string_to_utf8(name);
    const Command *command = command_find(text, FROM_BEAN);
    if (!command)
        fatal("there is no diagnostic command %s", text);
    return command;
}

void management_describe_commands(JNIEnv *env, jobjectArray names, CommandInfo *records)
{
    JNI_ENTER(env);
    for (int32_t i = 0; i < array_length(jni_ref(t, names)); i++) {
        const Command *command = command_named(array_get_ref(jni_ref(t, names), i));
        CommandInfo info = {command->name, command->description, command->impact, .enabled = true};
        while (command->parameters[info.parameter_count].name)
            info.parameter_count++;
        if (command->permission)
            info.permission = *command->permission;
        records[i] = info;
    }
}

void management_describe_parameters(JNIEnv *env, jstring name, ParameterInfo *records)
{
    JNI_ENTER(env);
    int position = 0;
    for (const CommandParameter *given = command_named(jni_ref(t, name))->parameters; given->name; given++)
        *records++ = (ParameterInfo){.name = given->name,
                                     .description = given->description,
                                     .type = parameter_type_name(given),
                                     .default_text = given->type == PARAMETER_BOOLEAN ? "false" : NULL,
                                     .mandatory = given->mandatory,
                                     .is_option = parameter_is_option(given),
                                     .position = parameter_is_option(given) ? -1 : position++};
}

jstring management_run_command(JNIEnv *env, jstring line)
{
    JNI_ENTER(env);
    AUTO_FREE char *words = string_to_utf8(jni_ref(t, line));
    Buffer text = {0};
    Ref answer = REF_NULL;
    if (command_run_line(t, words, FROM_BEAN, &text))
        answer = string_from_utf8(t, text.bytes ?: "");
    else if (!t->exception)
        throw_new(t, ILLEGAL_ARGUMENT, "%.*s", (int)text.length - 1, text.bytes);
    free(text.bytes);
    return jni_local(t, answer);
}

void management_notify_of_commands(__attribute__((unused)) JNIEnv *env,
                                   __attribute__((unused)) jboolean enabled)
{
}
