/* What the CPU is called. */
#pragma once

#include <elf.h>

#define CPU_NAME "AArch64"
#define CPU_JAVA_NAME "aarch64"
#define CPU_ELF_MACHINE EM_AARCH64
