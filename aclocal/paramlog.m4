# serial 1
# PARAMLOG_ARG_ENABLE([DEFAULT = no])
# Gives a package --enable-logging. Substitutes PARAMLOG_CFLAGS and PARAMLOG_LIBS, and sets
# $enable_logging to yes or no. With logging off, only paramlog's headers are needed.
AC_DEFUN([PARAMLOG_ARG_ENABLE], [
  AC_REQUIRE([PKG_PROG_PKG_CONFIG])
  AC_ARG_ENABLE([logging],
    [AS_HELP_STRING([--enable-logging],
      [log with paramlog @<:@default=]m4_default([$1], [no])[@:>@])],
    [], [enable_logging=m4_default([$1], [no])])
  AS_CASE([$enable_logging],
    [yes], [paramlog_module=paramlog-on],
    [no], [paramlog_module=paramlog-off],
    [AC_MSG_ERROR([--enable-logging takes yes or no, not $enable_logging])])
  PKG_CHECK_MODULES([PARAMLOG], [$paramlog_module])])
