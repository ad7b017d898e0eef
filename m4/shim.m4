dnl The library that the shims of paramlog run are linked with. It needs no libclang, so that a
dnl cross build has it. Its stubs are assembly, and it follows the rules of glibc's loader.
AC_CACHE_CHECK([whether shims can be built], [pl_cv_shim],
  [AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <stdlib.h>
#if !(defined __linux__ && defined __GLIBC__ && \
      ((defined __x86_64__ && defined __LP64__) || defined __aarch64__ || defined __arm__))
#error no
#endif]])], [pl_cv_shim=yes], [pl_cv_shim=no])])
AM_CONDITIONAL([HAVE_SHIM], [test "$pl_cv_shim" = yes])

dnl The C++ runtime's demangler, which makes the callers in a shim's log readable. The first library
dnl is an archive, so the tool then needs no C++ runtime to start.
pl_saved_libs=$LIBS
AC_SEARCH_LIBS([__cxa_demangle], [supc++ stdc++ c++abi], [pl_demangler=yes], [pl_demangler=no])
AC_SUBST([DEMANGLER_LIBS], [$LIBS])
LIBS=$pl_saved_libs
PL_FEATURE([DEMANGLER], [$pl_demangler], [a C++ runtime], [readable C++ callers])
