i18n.gettext(meson.project_name(), preset: 'glib', args: ['--keyword=SL_COUNTED:1,2'])
