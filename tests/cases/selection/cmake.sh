# CMake finds that the linker has version scripts and --push-state, and rewrites the run path when it installs.
cat > CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.24)
project(hello C)
include(CheckLinkerFlag)
check_linker_flag(C LINKER:--version-script=${CMAKE_SOURCE_DIR}/versions HAS_VERSION_SCRIPTS)
check_linker_flag(C LINKER:--no-such-option HAS_NONSENSE)
if(NOT HAS_VERSION_SCRIPTS OR HAS_NONSENSE)
    message(FATAL_ERROR "a probe has the wrong answer")
endif()
add_library(part STATIC part.c)
add_library(x SHARED x.c)
target_link_libraries(x PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,part>)
target_link_options(x PRIVATE LINKER:--version-script=${CMAKE_SOURCE_DIR}/versions)
add_executable(main main.c)
target_link_libraries(main x)
set_target_properties(main PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS main x)
EOF
echo 'V1 { global: x_*; local: *; };' > versions
echo 'int x_part(void) { return 2; }' > part.c
echo 'int private = 40; int x_value(void) { return private; }' > x.c
echo 'int printf(const char *, ...), x_value(), x_part(); int main(void) { printf("%d\n", x_value() + x_part()); }' > main.c
cmake -B build -DCMAKE_C_FLAGS="-fPIC -B$ld_folder" -DCMAKE_LINKER="$ld_folder/ld" -DCMAKE_INSTALL_PREFIX=installed
cmake --build build --target install
has --push-state cat build/CMakeFiles/x.dir/link.txt
prints 42 build/main
rm -r build
prints 42 installed/bin/main
has 'RUNPATH.*\[\$ORIGIN/\.\./lib\]' dynamic installed/bin/main
prints 'x_part@@V1 x_value@@V1' exports installed/lib/libx.so
