# Go's linker hands a program that uses cgo to the system's linker. Go and C call each other, on several threads.
# @only x86_64: the Go libraries are installed for the host alone
export GOCACHE=$PWD/foreign/cache GOPATH=$PWD/foreign GOPROXY=off CC=${c_driver[*]}
printf 'module hello\ngo 1.19\n' > go.mod
echo 'int twice(int); __thread int base = 20; int from_c(void) { return twice(++base); }' > part.c
cat > main.go <<'EOF'
package main

// int from_c(void);
import "C"

//export twice
func twice(n C.int) C.int { return 2 * n }

func main() {
	result := make(chan C.int)
	go func() { result <- C.from_c() }()
	println(<-result)
}
EOF
go build -buildvcs=false -ldflags=-linkmode=external -o a.out
succeeds run
says '^42$'
