package gnn

// band is tiles of one relation, from one example or several, whose rows are stacked to make one product.
// A rare relation has a few rows in each graph, and its matrix would otherwise be fetched for those alone.
type band struct {
	relation, rows int
	tiles          []stackedTile
}

type stackedTile struct {
	*tile
	example, firstRow int
}

// rowsIn is the tile's part of a matrix with a row for each of the band's.
func (t stackedTile) rowsIn(matrix []float32, width int) []float32 {
	return matrix[t.firstRow*width : (t.firstRow+len(t.pivots))*width]
}

// bander stacks the tiles of a batch, and reuses its memory for the next.
type bander struct {
	bands []band
	// open is one more than the index of the band that each relation's next tile joins, or 0.
	open [maxRelations]int
}

func (b *bander) reset() { b.bands, b.open = b.bands[:0], [maxRelations]int{} }

func (b *bander) add(t *tile, example int) {
	if b.open[t.relation] == 0 {
		if len(b.bands) == cap(b.bands) {
			b.bands = append(b.bands, band{})[:len(b.bands)]
		}
		b.bands = b.bands[:len(b.bands)+1]
		fresh := &b.bands[len(b.bands)-1]
		*fresh, b.open[t.relation] = band{relation: int(t.relation), tiles: fresh.tiles[:0]}, len(b.bands)
	}
	own := &b.bands[b.open[t.relation]-1]
	own.tiles = append(own.tiles, stackedTile{t, example, own.rows})
	if own.rows += len(t.pivots); own.rows >= tileRows {
		b.open[t.relation] = 0
	}
}
