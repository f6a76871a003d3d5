/* Loads a trace as KernelShark does before it draws anything, and prints how many events it has. */
#include <libkshark.h>
#include <stdio.h>

int main(int argc, char** argv) {
    struct kshark_context* context = NULL;
    struct kshark_entry** entries = NULL;
    if (argc != 2 || !kshark_instance(&context))
        return 2;
    const int stream = kshark_open(context, argv[1]);
    if (stream < 0)
        return 1;
    printf("%zd\n", kshark_load_entries(context, stream, &entries));
    return 0;
}
