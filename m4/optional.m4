dnl PL_FEATURE(PREFIX, found, needs, feature)
dnl Defines the conditional HAVE_PREFIX, true if `found` is yes, and the variable WITH_PREFIX, which
dnl is `found`. Adds a line to the summary.
AC_DEFUN([PL_FEATURE], [
  AM_CONDITIONAL([HAVE_$1], [test "$2" = yes])
  AC_SUBST([WITH_$1], [$2])
  AS_IF([test "$2" = yes], [pl_state="on"], [pl_state="off, needs $3"])
  pl_features="$pl_features
  $4: $pl_state"])

dnl PL_OPTIONAL_PACKAGE(PREFIX, name, modules, feature)
dnl Finds pkg-config modules for PL_FEATURE. --with-name demands them; --without-name ignores them.
AC_DEFUN([PL_OPTIONAL_PACKAGE], [
  AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [build without $4])],
    [pl_wanted=$withval], [pl_wanted=auto])
  pl_found=no
  AS_IF([test "$pl_wanted" != no], [PKG_CHECK_MODULES([$1], [$3], [pl_found=yes], [:])])
  AS_IF([test "$pl_wanted$pl_found" = yesno], [AC_MSG_ERROR([--with-$2: pkg-config cannot find $3])])
  PL_FEATURE([$1], [$pl_found], [$3], [$4])])
