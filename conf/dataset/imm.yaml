cache: data/prepared/imm
