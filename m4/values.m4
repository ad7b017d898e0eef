dnl The libraries that the tests of <paramlog/values.h> compare with. oneDNN has no pkg-config file,
dnl and its version 3 hides the descriptor that the test reads.
PL_OPTIONAL_PACKAGE([OPENCL], [opencl], [OpenCL], [the test with an OpenCL buffer])

AC_CHECK_LIB([dnnl], [dnnl_memory_desc_init_by_tag],
  [AC_CHECK_HEADER([dnnl_debug.h], [pl_found=yes], [pl_found=no])], [pl_found=no])
PL_FEATURE([DNNL], [$pl_found], [oneDNN 2 (Debian 12: libdnnl-dev)], [the test of blocked layouts])
