/* The parts of the management table that serve the DiagnosticCommand MBean. All are called in native state.
 */
#pragma once

#include <jni.h>

typedef struct CommandInfo CommandInfo;
typedef struct ParameterInfo ParameterInfo;

jobjectArray management_command_names(JNIEnv *env);
/* Fills a record for each name. */
void management_describe_commands(JNIEnv *env, jobjectArray names, CommandInfo *records);
void management_describe_parameters(JNIEnv *env, jstring name, ParameterInfo *records);
jstring management_run_command(JNIEnv *env, jstring line);
/* The set of commands never changes, so there is nothing to tell listeners. */
void management_notify_of_commands(JNIEnv *env, jboolean enabled);
