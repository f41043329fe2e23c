# The launcher finds libjvm.so beside itself, and the link to it is relative. So an installation may be moved.
command_link = run_command(python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))',
                           get_option('prefix') / vm_install_dir / 'weft', get_option('prefix') / get_option('bindir'),
                           check: true).stdout().strip()
install_symlink('weft', pointing_to: command_link, install_dir: get_option('bindir'))
install_symlink('weft-pack', pointing_to: command_link + '-pack', install_dir: get_option('bindir'))

# What make-deb and the tests need to know of the build. `root` holds the target's packages if they are not this system's.
configure_file(input: 'facts.json.in', output: 'facts.json',
               configuration: {'CPU': host_machine.cpu_family(), 'COMPILER': cc.get_id(),
                               'ROOT': meson.get_external_property('sys_root', ''),
                               'OBJDUMP': find_program('objdump').full_path(), 'ENGINES': ' '.join(engines)})

documents = get_option('datadir') / 'doc/weft'
install_data('../README.md', install_dir: documents)
install_subdir('../docs', install_dir: documents)
install_subdir('../examples', install_dir: documents)

executable('embed', '../examples/embed.c', link_with: libjvm, build_by_default: false)
