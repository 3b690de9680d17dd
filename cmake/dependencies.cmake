find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(date REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(StampedeCodecs REQUIRED IMPORTED_TARGET icu-uc libmd libmurmurhash libxxhash libzstd zlib)

set(STAMPEDE_DEPENDENCIES
    Boost::headers Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json Threads::Threads tomlplusplus::tomlplusplus yaml-cpp
    PkgConfig::StampedeCodecs)
