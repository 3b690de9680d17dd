set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The stampede authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
It tells what a change to a cache cluster does to the hit ratio, the database
and the latency, and how long recovery takes. The package has the program,
its examples and manual, and a C++ library with its header.")
# dpkg-shlibdeps reads the dependencies from what was linked.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
