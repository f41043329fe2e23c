/* What the CPU is called. */
#pragma once

#include <elf.h>

#define CPU_NAME "x86-64"
#define CPU_JAVA_NAME "amd64"
#define CPU_ELF_MACHINE EM_X86_64
