dnl The XNNPACK example. XNNPACK has no pkg-config file and changes its signatures freely, so the
dnl check makes the example's own calls. Building the example runs paramlog describe.
AC_ARG_WITH([xnnpack], [AS_HELP_STRING([--without-xnnpack], [build without the XNNPACK example])],
  [], [with_xnnpack=auto])
pl_xnnpack=no
pl_xnnpack_needs="XNNPACK of February 2022 (Debian 12: libxnnpack-dev)"
AS_IF([test "$with_xnnpack" = no], [],
  [test -n "$HAVE_LIBDW_TRUE"], [pl_xnnpack_needs=libdw],
  [test "$cross_compiling" = yes], [pl_xnnpack_needs="a native build"],
  [AC_MSG_CHECKING([for XNNPACK])
   pl_saved_libs=$LIBS
   LIBS="-lXNNPACK $LIBS"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <xnnpack.h>]], [[
       xnn_operator_t op;
       xnn_create_convolution2d_nhwc_qu8(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                                         0, 0, 0, 0, 0, 0, 0, &op);
       return xnn_setup_convolution2d_nhwc_qu8(op, 0, 0, 0, 0, 0, 0);]])],
     [pl_xnnpack=yes])
   LIBS=$pl_saved_libs
   AC_MSG_RESULT([$pl_xnnpack])])
AS_IF([test "$with_xnnpack$pl_xnnpack" = yesno],
  [AC_MSG_ERROR([--with-xnnpack: the example needs $pl_xnnpack_needs])])
PL_FEATURE([XNNPACK], [$pl_xnnpack], [$pl_xnnpack_needs], [the XNNPACK example])
