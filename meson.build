project(
  'spanlight',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c17', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.spanlight.Spanlight'
prefix = get_option('prefix')
pkgdatadir = get_option('datadir') / meson.project_name()

cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

# As system headers, since the macros of a newer GLib shadow their own variables where they are nested.
gio = [dependency('gio-2.0', version: '>= 2.74', include_type: 'system'), dependency('gio-unix-2.0')]
libm = cc.find_library('m', required: false)
pangocairo = [dependency('pangocairo'), dependency('cairo-pdf'), dependency('cairo-svg')]
has_gui = get_option('gui')
adwaita = has_gui ? [dependency('gtk4', version: '>= 4.8'), dependency('libadwaita-1', version: '>= 1.2')] : []
source_view = has_gui ? dependency('gtksourceview-5', version: '>= 5.6') : []

add_project_arguments(
  cc.get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wformat=2',
    '-Wno-format-nonliteral',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
  ),
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DGETTEXT_PACKAGE="@0@"'.format(meson.project_name()),
  '-DG_LOG_DOMAIN="Spanlight"',
  # Debian 12 is the floor: nothing newer may be used, and nothing that it has is deprecated.
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  language: 'c',
)
if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

subdir('parser')
subdir('viewer')
subdir('data')
subdir('app')
if get_option('tests')
  subdir('tests')
endif
