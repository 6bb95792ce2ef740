#define QUOTE_(x) #x
#define QUOTE(x) QUOTE_(x)
#include QUOTE(cell.h)
kernel void wipe(global cell *cells) { cells[get_global_id(0)] = 0; }
