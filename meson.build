project('weft', 'c', 'cpp', version: '0.1.0', meson_version: '>=1.0',
        default_options: ['c_std=gnu11', 'cpp_std=gnu++17', 'warning_level=2', 'optimization=2', 'debug=true',
                          'b_ndebug=true'])

cc = meson.get_compiler('c')
python = find_program('python3')
user_python = find_program('/usr/bin/python3', 'python3').full_path() # For the commands that users run.
fs = import('fs')

jdk = get_option('jdk')
if jdk == ''
  jdk = fs.parent(fs.parent(run_command('realpath', find_program('javac').full_path(), check: true).stdout().strip()))
endif

# Each CPU's folder has the same headers, which are included by their names alone: see docs/platforms.md.
cpu_folder = 'cpu' / host_machine.cpu_family()
if not fs.is_dir(cpu_folder)
  error('Weft has not been ported to', host_machine.cpu_family())
endif
subdir(cpu_folder)
cpu_tools = files(cpu_folder / 'tools.ini')
is_clang = cc.get_id() == 'clang'
if is_clang and cc.version().version_compare('<19') and get_option('b_sanitize') == 'none'
  error('Weft needs Clang 19 or later, or GCC')
endif

add_project_arguments(
  '-D_GNU_SOURCE', '-DWEFT_VERSION="@0@"'.format(meson.project_version()),
  '-fvisibility=hidden', '-fno-plt',
  '-fno-strict-aliasing', # The heap and threaded code are read under many types.
  '-ffp-contract=off',    # Java rounds after every operation.
  '-fno-math-errno',
  '-ftls-model=initial-exec', # The few thread-local words fit in what the C library keeps for opened libraries.
  '-fsigned-char',
  cpu_flags, '-I' + meson.current_source_dir() / cpu_folder,
  '-Wshadow', '-Wno-missing-field-initializers', '-Wno-format-zero-length',
  is_clang ? '-Wno-gnu-variable-sized-type-not-at-end' : [],
  '-isystem', jdk / 'include', '-isystem', jdk / 'include/linux',
  language: ['c', 'cpp'])

root = include_directories('.')
# libffi is linked in, so that an image from jlink needs no library that the JDK's does not.
system_libraries = [dependency('threads'), dependency('dl'), cc.find_library('m'),
                    dependency('libffi').partial_dependency(compile_args: true), cc.find_library('ffi_pic')]
# libzip is opened at its first use, so only its header and the name of its version are needed here.
libzip = dependency('libzip', method: 'pkg-config')
system_libraries += libzip.partial_dependency(compile_args: true)
libzip_headers = run_command(find_program('objdump'), '-p', libzip.get_variable('libdir') / 'libzip.so', check: true).stdout()
libzip_soname = libzip_headers.split('SONAME')[1].split()[0]
# So is libcrypto, whose header has its version.
system_libraries += dependency('libcrypto', version: '>=3.0').partial_dependency(compile_args: true)
# Only its two checksums are linked in, so that a program that reads a jar opens no library for them.
system_libraries += dependency('libdeflate', static: true)

subdir('gc')
subdir('runtime')
subdir('loader')
subdir('vm')

# Not libdir itself, where the dynamic linker would offer this libjvm.so to every program.
vm_install_dir = get_option('libdir') / 'weft'

vm_with_doors = custom_target('doors', input: vm_library, output: 'vm_with_doors.o',
                              command: [python, '-B', files('vm/boot/doors.py'), '@INPUT@', '@OUTPUT@',
                                        cpu_tools, find_program('nm'), find_program('objcopy'),
                                        cc.cmd_array()])
as_vm = {'dependencies': [system_libraries, c_heap], 'link_language': 'c', 'link_depends': 'vm/exports.map',
         'link_args': ['-Wl,--version-script=' + meson.current_source_dir() / 'vm/exports.map',
                       '-Wl,--build-id'], # It ties records and packs to this build.
         'install': true, 'install_dir': vm_install_dir}
libjvm = shared_library('jvm', vm_with_doors, kwargs: as_vm,
                        link_whole: [engine_libraries, loader_library, runtime_library, gc_library])

# The same VM with wide references: see vm/boot/wide.h.
if get_option('wide')
  shared_library('jvm-wide', vm_sources, loader_sources, runtime_sources, kwargs: as_vm, include_directories: root,
                 c_args: [wide_flags, loader_flags, runtime_flags], link_whole: [wide_engine, wide_gc_library])
endif

manual = custom_target('manual', input: ['packaging/manual.py', 'docs/options.md'], output: ['weft.1', 'help.inc'],
                       command: [python, '@INPUT0@', meson.project_version(), '@INPUT1@', '@OUTPUT@'],
                       install: true, install_dir: [get_option('mandir') / 'man1', false])

# Declared here so that it lands beside libjvm.so, where it looks for it.
subdir('vm/launcher')
weft = executable('weft', launcher_sources, manual[1], include_directories: root, dependencies: launcher_libraries,
                  link_args: '-static-libgcc', install: true, install_dir: vm_install_dir)

# It finds `weft` beside itself.
custom_target('weft-pack', output: 'weft-pack', build_by_default: true,
              command: [python, '-B', files('vm/pack/builder/bundle.py'), '@OUTPUT@', user_python, libjvm,
                        '@SOURCE_ROOT@', '@BUILD_ROOT@', cpu_tools, is_clang ? cc.cmd_array()[-1] : 'gcc',
                        definitions],
              depend_files: [pack_builder_sources, cpu_folder / 'cpu_pack.h'],
              install: true, install_dir: vm_install_dir, install_mode: 'rwxr-xr-x')

subdir('packaging')
subdir('tests')
subdir('bench')

# Declared here so that it lands beside `weft`.
configure_file(input: compare_template, output: 'weft-compare',
               configuration: compare_settings + {'INSTALLED': 'False', 'HERE': meson.current_build_dir(),
                                                  'BENCH': meson.current_source_dir() / 'bench'})
