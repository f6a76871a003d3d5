# A server and a client that check-recording records from outside. It raises the flags that are awaited here.
ssh_up; rdma_up
if client; then
    # Root, and no recorder yet: it has to be copied.
    await serving
    nfs_mount 3; load /mnt/nfs/data --number_ios=1; umount /mnt/nfs
else
    install_recorder; allow_sudo
    nfs_serve; raise serving
fi
meet ready

until [ -e /host/flags/done ]; do
    if client && rm /host/flags/load 2> /dev/null; then
        nfs_mount 3; load /mnt/nfs/data --number_ios=20; umount /mnt/nfs; raise unmounted
        nfs_mount 3; load /mnt/nfs/data --time_based --runtime=600 --thinktime=20ms &
    fi
    if ! client && rm /host/flags/cut 2> /dev/null; then
        drop_roce 10; raise mended
    fi
    sleep 0.3
done
