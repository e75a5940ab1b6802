# What `accurate` and `fast` learn besides 300-W: profiles, everyday faces, and what a face the wrong way up looks like.
mix:
  turned: {cache: data/prepared/turned, share: 0.14}
  taught: {cache: data/prepared/taught, share: 0.07, optional: true}
  wider: {cache: data/prepared/wider, share: 0.08, optional: true}
samples: {overturned: 0.015}
