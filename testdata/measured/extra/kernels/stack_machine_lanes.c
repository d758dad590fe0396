// Runs one byte program on many inputs.
// loopcast: array code[len] range(0, 5)
void stack_machine_lanes_serial(int n, int len, const char *code, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++) {
    unsigned a = in[i], b = 1;
    for (int pc = 0; pc < len; pc++)
      switch (code[pc]) {
      case 0:
        a += b;
        break;
      case 1:
        b ^= a;
        break;
      case 2:
        a *= 31;
        break;
      case 3:
        b = a >> 3;
        break;
      default:
        a -= pc;
      }
    out[i] = a + b;
  }
}

// Runs one byte program on many inputs.
// loopcast: array code[len] range(0, 5)
void stack_machine_lanes_cpu(int n, int len, const char *code, const unsigned *in, unsigned *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    unsigned a = in[i], b = 1;
    for (int pc = 0; pc < len; pc++)
      switch (code[pc]) {
      case 0:
        a += b;
        break;
      case 1:
        b ^= a;
        break;
      case 2:
        a *= 31;
        break;
      case 3:
        b = a >> 3;
        break;
      default:
        a -= pc;
      }
    out[i] = a + b;
  }
}

// Runs one byte program on many inputs.
// loopcast: array code[len] range(0, 5)
void stack_machine_lanes_cpu_dynamic64(int n, int len, const char *code, const unsigned *in, unsigned *out) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    unsigned a = in[i], b = 1;
    for (int pc = 0; pc < len; pc++)
      switch (code[pc]) {
      case 0:
        a += b;
        break;
      case 1:
        b ^= a;
        break;
      case 2:
        a *= 31;
        break;
      case 3:
        b = a >> 3;
        break;
      default:
        a -= pc;
      }
    out[i] = a + b;
  }
}
