/* Links the call sites of the JDK's common bootstrap methods without running them, by generating classes.
 *
 * Each of these returns false, with or without an exception, for a site that is unusual or in error. The
 * general path then links it, so every error that a program sees is the JDK's own. */
#pragma once

#include "vm/jdk/invoke/bootstrap.h"
#include "vm/jdk/invoke/call_site.h"

/* LambdaMetafactory.metafactory and altMetafactory. */
MUST_USE bool lambda_link(Thread *t, const Bootstrap *site, CallLink *link);
MUST_USE bool lambda_link_alternate(Thread *t, const Bootstrap *site, CallLink *link);
/* StringConcatFactory.makeConcat and makeConcatWithConstants. */
MUST_USE bool concat_link(Thread *t, const Bootstrap *site, CallLink *link);
MUST_USE bool concat_link_with_constants(Thread *t, const Bootstrap *site, CallLink *link);
/* ObjectMethods.bootstrap. */
MUST_USE bool record_link(Thread *t, const Bootstrap *site, CallLink *link);
/* SwitchBootstraps.typeSwitch and enumSwitch, with labels that are classes and strings. */
MUST_USE bool type_switch_link(Thread *t, const Bootstrap *site, CallLink *link);
MUST_USE bool enum_switch_link(Thread *t, const Bootstrap *site, CallLink *link);
