#ifndef RELAX_H
#define RELAX_H

// The build defines SIDE.
typedef double grid[SIDE][SIDE];

void relax(grid next, grid now);

#endif
