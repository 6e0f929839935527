# Rust names are demangled in messages, in the legacy scheme and in v0.
compile user.s <<< '.data; .dc.a _ZN5crate6legacy17h0123456789abcdefE, _RNvCs1234_5crate6modern'
fails ld -shared -z defs user.o
says crate::legacy 'crate(\[[0-9a-f]+\])?::modern'
