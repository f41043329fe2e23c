vm_sources += files(
  'call.c',
  'complete.c',
  'engine.c',
  'engine_choice.c',
  'hints.c',
  'link_sites.c',
  'packed.c',
  'poll.c',
  'raw_access.c',
  'unwind.c',
)

# Each handler must keep its own indirect jump and stay whole: these stop GCC from sharing code between them.
engine_flags = cc.get_supported_arguments(
  '-fno-gcse', '-fno-crossjumping', '-fno-tree-tail-merge', '-fno-tree-pre', '-fno-code-hoisting',
  '-fno-tree-slp-vectorize', '-fno-tree-loop-vectorize', '-fno-tree-loop-distribute-patterns',
  '-fno-reorder-blocks-and-partition', '-fomit-frame-pointer', '-fno-stack-protector', '-fno-var-tracking',
  # Analyses that gain nothing here, and whose time grows with the square of the number of handlers.
  '-fno-tree-pta', '-g1') + cpu_engine_flags

# A shared dispatch that straddles two cache lines costs its engine a sixth of its speed.
align_loop = cc.get_supported_arguments('-falign-loops=32')
scratch_registers = []
foreach name : cpu_scratch_registers
  scratch_registers += '-ffixed-' + name
endforeach
# For replicate.py. Clang's assembler also finds fault with what it writes of #line in DWARF 5.
plain_assembly = is_clang ? ['-fno-verbose-asm', '-fno-addrsig', '-gdwarf-4', '-g1'] : []
# Else Clang has the two ways out of a branch share one jump.
own_jumps = is_clang ? ['-mllvm', '-enable-tail-merge=false'] : []
own_flags = {
  'direct': scratch_registers,
  'token': scratch_registers,
  'switch': [align_loop, scratch_registers],
  'call': [align_loop, scratch_registers],
  # GCC 12 cannot be told to make tail calls. It makes them only when it optimises, and no sanitizer is at work.
  'tail': ['-O2', '-fno-sanitize=all', plain_assembly, own_jumps],
}

# Clang has no global register variables, and merges computed gotos into a few.
engines = is_clang ? ['tail'] : get_option('engines')
if engines.length() == 0
  error('-Dengines must name at least one engine')
endif
# The VM with wide references has one engine, and `tail` compiles fastest.
wide_name = 'tail' in engines ? 'tail' : engines[0]

engine_libraries = []
foreach library : engines + (get_option('wide') ? ['wide'] : [])
  name = library == 'wide' ? wide_name : library
  has_copies = name in ['direct', 'tail']
  engine = static_library((has_copies ? 'assembly_' : 'engine_') + library, 'dispatch' / name + '.c', engine_generated,
                          c_args: [library == 'wide' ? wide_flags : [], engine_flags, own_flags.get(name, []),
                                   has_copies ? '-S' : []],
                          include_directories: root, dependencies: system_libraries, build_by_default: false)
  if has_copies
    # The "object" of a compiler that was given -S is assembly text.
    replicated = custom_target(input: engine.extract_objects('dispatch' / name + '.c'), output: library + '.s',
                               depend_files: generator_modules,
                               command: [python, '-B', replicate, name, cpu_tools, superinstruction_list,
                                         '@INPUT@', '@OUTPUT@'])
    engine = static_library('engine_' + library, replicated,
                            c_args: ['-g0', is_clang ? '-Wno-unused-command-line-argument' : []])
  endif
  if library == 'wide'
    wide_engine = engine
  else
    engine_libraries += engine
  endif
endforeach
