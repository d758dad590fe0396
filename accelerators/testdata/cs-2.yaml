version: 1
extends: cs-3
description: Cerebras CS-2
source: arXiv 2204.03775.
cores: 850000
fp32: 1.7 PFLOP/s
matrix: 6.8 PFLOP/s
shared_cache: 40 GB
shared_cache_bandwidth: 20 PB/s
unverified: [cores, fp32, matrix, shared_cache, shared_cache_bandwidth]
