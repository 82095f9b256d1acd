set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
# Without -nostdlibinc the host's headers leak in.
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -ftls-model=local-exec -nostdlibinc -isystem /usr/include/wasm32-wasi")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wno-unused-command-line-argument -Wl,-z,stack-size=262144")
# A link with -O would run whichever wasm-opt is on the path.
set(CMAKE_C_LINK_EXECUTABLE
    "<CMAKE_C_COMPILER> --target=wasm32-wasi <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")

set(run_wasi
    "const wasi = new (require('wasi').WASI)({version: 'preview1'}), file = require('fs').readFileSync(process.argv[1]),"
    "run = WebAssembly.instantiate(file, {wasi_snapshot_preview1: wasi.wasiImport})"
    ".then(module => process.exit(wasi.start(module.instance)))")
string(JOIN " " run_wasi ${run_wasi})
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-warnings --experimental-wasi-unstable-preview1 -e ${run_wasi})
