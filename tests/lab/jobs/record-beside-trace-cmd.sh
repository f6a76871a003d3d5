# The recorder and `trace-cmd record` in turns, with the same events, buffer, clock and load.
# CPU is user and system time of the tool and all its children; the load runs outside them.
install_recorder
rdma_up; nfs_serve
nfs_mount 3; load /mnt/nfs/data --number_ios=1
cd /tmp
/usr/bin/rdmascope-record --preset everything --duration 0.1 -o list.dat 2> /dev/null
events=$(trace-cmd dump --events -i list.dat | sed -n 's/^name: /-e /p')
mkfifo started finished

# measure NAME BUFFER_KIB LOAD_MIB COMMAND...
measure() {
    /usr/bin/time -f '%U %S' -o cpu "${@:4}" sh -c 'echo > started; read _ < finished' > log 2>&1 &
    read -r _ < started
    [ "$3" = 0 ] || load /mnt/nfs/data --io_size="$3m" --iodepth=16 --bssplit=4k/100
    sleep 0.5
    cat $TRACEFS/instances/{rdmascope-*,compared}/per_cpu/cpu*/stats > stats 2> /dev/null
    echo > finished; wait $!
    awk -v prefix="measured: $KERNEL $1 buffer_kib=$2 load_mib=$3" -v cpu="$(awk '{ print $1 + $2 }' cpu)" '
        /^(entries|read events):/ { kept += $NF } /^(overrun|commit overrun|dropped events):/ { lost += $NF }
        END { print prefix, "events=" kept, "lost=" lost, "cpu_s=" cpu }' stats
}

# Without load, to tell the cost of starting and stopping from that of the events.
for run in "4096 0" "4096 16" "16 16"; do
    kib=${run% *}
    measure rdmascope $run /usr/bin/rdmascope-record --preset everything -b $kib -o ours.dat --
    measure trace-cmd $run trace-cmd record -o theirs.dat -B compared -C mono -b $kib $events
done
