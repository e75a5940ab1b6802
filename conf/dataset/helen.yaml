cache: data/prepared/helen
