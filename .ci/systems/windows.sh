# The MSVC target under Wine, on Khronos' OpenCL.dll and Intel's CPU runtime for Windows, both from
# Intel's Python wheel. MinGW's start-up code and import libraries stand in for Microsoft's.

target=x86_64-pc-windows-msvc
root=$tools/windows
wine=$root/usr/lib/wine/wine64
intel=$root/intel/Library/bin

enter() {
    export WINEPREFIX=$root/prefix WINEDEBUG=${WINEDEBUG:--all} WINEPATH=Z:${intel//\//\\}
    # Wine's own opencl.dll would forward OpenCL 1.2 to the host.
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;opencl=n'
    export LD_LIBRARY_PATH=$root/usr/lib/x86_64-linux-gnu
    unset OCL_ICD_VENDORS
    for_target LINKER "$root/sdk/link"
    for_target RUNNER "$wine"
}

mingw() { PATH=$root/usr/bin:$PATH "x86_64-w64-mingw32-$1" "${@:2}"; }

install_linker() {
    local name libraries=$root/usr/x86_64-w64-mingw32/lib
    for name in kernel32 ntdll userenv ws2_32 dbghelp bcrypt advapi32 msvcrt; do
        ln -sf "$libraries/lib$name.a" $name.lib
    done
    printf '!<arch>\n' >legacy_stdio_definitions.lib
    printf '%s\n' 'int _fltused;' 'void *vftable[1] __asm__("\"??_7type_info@@6B@\"");' >runtime.c
    mingw gcc-win32 -c runtime.c
    printf 'LIBRARY vcruntime140.dll\nEXPORTS\n__CxxFrameHandler3\n' >vcruntime.def
    mingw dlltool -d vcruntime.def -l vcruntime.lib
    script link <<END
start=crt2.o
case " \$* " in *" /DLL "*) start=dllcrt2.o ;; esac
exec "$tools/rust/lib/rustlib/x86_64-unknown-linux-gnu/bin/rust-lld" -flavor link "\$@" -lldmingw \\
    /libpath:"$PWD" /alternatename:__chkstk=___chkstk_ms /alternatename:__image_base__=__ImageBase \\
    /alternatename:_DllMainCRTStartup=DllMainCRTStartup "$PWD/runtime.o" "$PWD/vcruntime.lib" \\
    "$libraries/\$start" "$libraries/libmingw32.a" "$libraries/libmingwex.a" "$(mingw gcc-win32 -print-libgcc-file-name)"
END
}

install_wine() {
    local system32=$WINEPREFIX/drive_c/windows/system32 zlib=$root/usr/x86_64-w64-mingw32/lib/zlib1.dll
    # What the packages' install scripts would have done.
    ln -sf wineserver64 "$root/usr/lib/wine/wineserver"
    { head -c 64 "$zlib" && printf 'Wine builtin DLL' && head -c 16 /dev/zero && tail -c +97 "$zlib"; } \
        >"$LD_LIBRARY_PATH/wine/x86_64-windows/zlib1.dll"
    "$wine" reg add 'HKLM\SOFTWARE\Khronos\OpenCL\Vendors' /v "$WINEPATH\\intelocl64.dll" /t REG_DWORD /d 0 /f
    cp "$intel/OpenCL.dll" "$system32/opencl.dll"
    # Wine 8 lacks this function, which Rust's standard library imports.
    printf '%s\n' 'int SystemFunction036(void *, unsigned long);' \
        '__declspec(dllexport) int ProcessPrng(void *p, unsigned long long n) { return SystemFunction036(p, n); }' >prng.c
    mingw gcc-win32 -shared prng.c -ladvapi32 -o "$system32/bcryptprimitives.dll"
}

install() {
    need_rust "rust-std-$target"
    # Told what the host has, apt fetches only the rest.
    unpack windows bookworm amd64 -o Dir::State::status=/var/lib/dpkg/status -o Dir::Cache::pkgcache= \
        wine64 gcc-mingw-w64-x86-64-win32
    python3 -m pip --version >/dev/null 2>&1 || need_packages python3-pip
    python3 -m pip install --quiet --root-user-action=ignore --no-compile --platform win_amd64 --only-binary :all: --target "$root/intel" \
        intel-opencl-rt==2026.2.1
    mkdir -p "$root/sdk" && cd "$root/sdk"
    enter
    install_linker
    install_wine
}
