datadir = get_option('datadir')

install_subdir('samples', install_dir: pkgdatadir)
install_man('man/spanlight-cli.1')
install_data('completion/spanlight-cli.bash', rename: 'spanlight-cli', install_dir: datadir / 'bash-completion/completions')
install_data('completion/_spanlight', install_dir: datadir / 'zsh/vendor-completions')
subdir('po')

if not has_gui
  install_data('../LICENSE', rename: 'copyright', install_dir: datadir / 'doc' / meson.project_name())
  install_data('../README.md', '../CHANGELOG.md', install_dir: datadir / 'doc' / meson.project_name())
  install_subdir('../docs', install_dir: datadir / 'doc' / meson.project_name(), exclude_files: 'take-screenshots')
  subdir_done()
endif

custom_target(
  'manual',
  output: meson.project_name(),
  command: [find_program('make-manual'), find_program('lowdown'), meson.project_source_root(), '@OUTPUT@'],
  build_always_stale: true,
  install: true,
  install_dir: datadir / 'doc',
)

resources = gnome.compile_resources(
  'resources',
  'spanlight.gresource.xml',
  source_dir: ['icons', '../app/desktop', '../viewer/widgets'],
)

# A suffix, its kind for msgfmt, and its folder.
foreach file : [
  ['.desktop', 'desktop', 'applications'],
  ['.metainfo.xml', 'xml', 'metainfo'],
  ['.xml', 'xml', 'mime/packages'],
]
  i18n.merge_file(
    input: app_id + file[0] + '.in',
    output: app_id + file[0],
    type: file[1],
    po_dir: 'po',
    install: true,
    install_dir: datadir / file[2],
  )
endforeach

install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
schemas = custom_target(
  input: app_id + '.gschema.xml',
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir', '@OUTDIR@', meson.current_source_dir()],
  install: true,
  install_dir: pkgdatadir,
)

install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')
install_man('man/spanlight.1')
install_symlink('spanlight', pointing_to: 'spanlight-cli', install_dir: datadir / 'bash-completion/completions')

gnome.post_install(update_desktop_database: true, update_mime_database: true)
