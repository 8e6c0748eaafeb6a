keywords = ['--keyword=_', '--keyword=N_', '--keyword=g_dngettext:2,3', '--keyword=SL_COUNTED:1,2']

i18n.gettext(meson.project_name(), preset: 'glib', args: keywords)

translated = []
foreach path : import('fs').read('POTFILES').split()
  translated += files('../..' / path)
endforeach

custom_target(
  input: 'POTFILES',
  output: meson.project_name() + '.pot',
  depend_files: translated,
  command: [
    find_program('xgettext'),
    keywords,
    '--add-comments=Translators',
    '--from-code=UTF-8',
    '--package-name=' + meson.project_name(),
    '--package-version=' + meson.project_version(),
    '--directory=@SOURCE_ROOT@',
    '--files-from=@INPUT@',
    '--output=@OUTPUT@',
  ],
  install: true,
  install_dir: pkgdatadir,
)
