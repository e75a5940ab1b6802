cache: data/prepared/london
