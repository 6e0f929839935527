# A script or response file that names itself is an error, not a hang.
# @differs on bfd lld gold: some of them never stop
echo 'INPUT(loop.ld)' > loop.ld
fails ld loop.ld
says 'loop\.ld'
echo @loop.rsp > loop.rsp
fails ld @loop.rsp
says 'loop\.rsp'
