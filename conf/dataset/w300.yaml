cache: data/prepared/w300
