version: 1
devices: [device.yaml, l4]
threads: 2
sizes: {n: 64}
model: tiny.model
predictor: hybrid
include: [dataset/kernels]
define: [NDEBUG]
paths: [dataset]
exclude: ["**/old_*.c"]
min_speedup: 1.2
min_time: 10us
fail_on: [race]
strict_alias: false
strict_fp: true
resident: false
