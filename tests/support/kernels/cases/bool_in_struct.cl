typedef struct { int key; bool leaf; } branch;
kernel void prune(global branch *b) { b[get_global_id(0)].leaf = true; }
