/* JVMTI: what an environment may ask for. The sets are handled as bits, since later releases name some that
 * this jvmti.h does not. */
#include <string.h>

#include "runtime/objects/release.h"
#include "vm/code/passes.h"
#include "vm/jvmti/environment.h"
#include "vm/native/upcalls.h"

#define CAN_SUPPORT_VIRTUAL_THREADS ((uint64_t)1 << 44)
/* No class is loaded yet that could tell. */
#define FIRST_RELEASE_WITH_VIRTUAL_THREADS 21

static const jvmtiCapabilities offered = {
    .can_generate_all_class_hook_events = 1,
    .can_generate_compiled_method_load_events = 1, /* There are none to send. */
    .can_generate_garbage_collection_events = 1,
    .can_generate_monitor_events = 1,
    .can_generate_object_free_events = 1,
    .can_generate_sampled_object_alloc_events = 1,
    .can_get_bytecodes = 1,
    .can_get_constant_pool = 1,
    .can_get_current_contended_monitor = 1,
    .can_get_current_thread_cpu_time = 1,
    .can_get_line_numbers = 1,
    .can_get_monitor_info = 1,
    .can_get_owned_monitor_info = 1,
    .can_get_owned_monitor_stack_depth_info = 1,
    .can_get_source_debug_extension = 1,
    .can_get_source_file_name = 1,
    .can_get_synthetic_attribute = 1,
    .can_get_thread_cpu_time = 1,
    .can_maintain_original_method_order = 1,
    .can_redefine_any_class = 1,
    .can_redefine_classes = 1,
    .can_retransform_any_class = 1,
    .can_retransform_classes = 1,
    .can_set_native_method_prefix = 1,
    .can_signal_thread = 1,
    .can_suspend = 1,
    .can_tag_objects = 1,
};

/* These change all code, so some agent must ask for one of them before any is made. */
static const jvmtiCapabilities for_debuggers = {
    .can_access_local_variables = 1,
    .can_force_early_return = 1,
    .can_generate_breakpoint_events = 1,
    .can_generate_exception_events = 1,
    .can_generate_field_access_events = 1,
    .can_generate_field_modification_events = 1,
    .can_generate_frame_pop_events = 1,
    .can_generate_method_entry_events = 1,
    .can_generate_method_exit_events = 1,
    .can_generate_single_step_events = 1,
    .can_pop_frame = 1,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t bits_of(const jvmtiCapabilities *capabilities)
{
    uint64_t bits;
    memcpy(&bits, capabilities, sizeof bits);
    return bits;
}

static void set_bits(jvmtiCapabilities *capabilities, uint64_t bits)
{
    memcpy(capabilities, (uint64_t[sizeof *capabilities / sizeof bits]){bits}, sizeof *capabilities);
}

static uint64_t debugger_bits(void)
{
    return bits_of(&for_debuggers) |
           (release.number >= FIRST_RELEASE_WITH_VIRTUAL_THREADS ? CAN_SUPPORT_VIRTUAL_THREADS : 0);
}

static uint64_t potential_bits(void)
{
    return bits_of(&offered) | (jvmti_phase == JVMTI_PHASE_ONLOAD || passes.debuggable ? debugger_bits() : 0);
}

bool environment_knows_virtual_threads(const Environment *environment)
{
    return bits_of(&environment->capabilities) & CAN_SUPPORT_VIRTUAL_THREADS;
}

JVMTI_FUNCTION(GetPotentialCapabilities, jvmtiCapabilities *capabilities)
{
    JVMTI_REQUIRE(capabilities, NULL_POINTER);
    set_bits(capabilities, potential_bits());
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetCapabilities, jvmtiCapabilities *capabilities)
{
    JVMTI_REQUIRE(capabilities, NULL_POINTER);
    pthread_mutex_lock(&lock);
    set_bits(capabilities, bits_of(&environment_of(env)->capabilities));
    pthread_mutex_unlock(&lock);
    return JVMTI_ERROR_NONE;
}

static void change_capabilities(jvmtiEnv *env, uint64_t added, uint64_t removed)
{
    jvmtiCapabilities *held = &environment_of(env)->capabilities;
    pthread_mutex_lock(&lock);
    set_bits(held, (bits_of(held) | added) & ~removed);
    pthread_mutex_unlock(&lock);
}

JVMTI_FUNCTION(AddCapabilities, const jvmtiCapabilities *capabilities)
{
    JVMTI_REQUIRE(capabilities, NULL_POINTER);
    uint64_t bits = bits_of(capabilities);
    JVMTI_REQUIRE(!(bits & ~potential_bits()), NOT_AVAILABLE);
    if (bits & debugger_bits() && !passes.debuggable)
        debug_enable();
    change_capabilities(env, bits, 0);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(RelinquishCapabilities, const jvmtiCapabilities *capabilities)
{
    JVMTI_REQUIRE(capabilities, NULL_POINTER);
    change_capabilities(env, 0, bits_of(capabilities));
    return JVMTI_ERROR_NONE;
}
