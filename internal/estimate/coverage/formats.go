package coverage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/files"
)

// gcovReport is what "gcov --json-format" writes for one translation unit.
type gcovReport struct {
	Directory string `json:"current_working_directory"`
	Files     []struct {
		File      string `json:"file"`
		Functions []struct {
			Name  string  `json:"demangled_name"`
			First int     `json:"start_line"`
			Last  int     `json:"end_line"`
			Calls float64 `json:"execution_count"`
		} `json:"functions"`
		Lines []struct {
			Number   int      `json:"line_number"`
			Count    float64  `json:"count"`
			Branches []branch `json:"branches"`
		} `json:"lines"`
	} `json:"files"`
}

func (p *Profile) addGcov(report gcovReport) {
	for _, file := range report.Files {
		s := p.sourceNamed(files.Resolve(report.Directory, file.File))
		for _, f := range file.Functions {
			s.addCalls(plainName(f.Name), function{first: f.First, last: f.Last, calls: max(f.Calls, 0)})
		}
		for _, l := range file.Lines {
			sum := cmp.Or(s.lines[l.Number], &line{})
			for i := range min(len(sum.branches), len(l.Branches)) {
				l.Branches[i].Count += sum.branches[i].Count
			}
			s.lines[l.Number] = &line{sum.count + max(l.Count, 0), l.Branches}
		}
	}
}

// plainName drops the file that llvm-cov puts before a static function, and the parameters that C++ puts after any.
func plainName(name string) string {
	name, _, _ = strings.Cut(name, "(")
	return name[strings.LastIndexAny(name, ":;")+1:]
}

// llvmReport is what "llvm-cov export" writes.
type llvmReport struct {
	Data []struct {
		Functions []struct {
			Name      string   `json:"name"`
			Calls     float64  `json:"count"`
			Filenames []string `json:"filenames"`
			// A region is its first line and column, its last, its count, its file, an expansion's file, and its kind.
			Regions [][8]float64 `json:"regions"`
		} `json:"functions"`
	} `json:"data"`
}

const codeRegion = 0

func (p *Profile) addLLVM(report llvmReport) {
	for _, data := range report.Data {
		for _, f := range data.Functions {
			if len(f.Filenames) == 0 || len(f.Regions) == 0 {
				continue
			}
			s, body := p.sourceNamed(f.Filenames[0]), f.Regions[0]
			repeated := s.functions[plainName(f.Name)] != nil
			s.addCalls(plainName(f.Name), function{int(body[0]), int(body[2]), max(f.Calls, 0), true})
			for _, r := range f.Regions {
				if r[5] == 0 && r[7] == codeRegion {
					s.addRegion(region{position{int(r[0]), int(r[1])}, position{int(r[2]), int(r[3])}, max(r[4], 0)}, repeated)
				}
			}
		}
	}
}

// addRegion sums the copies that a header's static function has in several translation units.
func (s *source) addRegion(r region, repeated bool) {
	if repeated {
		if at := slices.IndexFunc(s.regions, func(other region) bool { return other.from == r.from && other.to == r.to }); at >= 0 {
			s.regions[at].count += r.count
			return
		}
	}
	s.regions = append(s.regions, r)
}
