# Core-hours by user from a Torque log, as an administrator would write it.
BEGIN { FS = ";" }
$2 == "E" {
  cores = wall = 0
  count = split($4, words, " ")
  for (i = 1; i <= count; i++) {
    word = words[i]
    if (word ~ /^user=/) user = substr(word, 6)
    else if (word ~ /^exec_host=/) {
      hosts = split(word, host, "+")
      for (h = 1; h <= hosts; h++) {
        ranges = split(substr(host[h], index(host[h], "/") + 1), range, ",")
        for (r = 1; r <= ranges; r++) cores += split(range[r], ends, "-") == 2 ? ends[2] - ends[1] + 1 : 1
      }
    } else if (word ~ /^resources_used.walltime=/) {
      split(substr(word, 25), clock, ":")
      wall = clock[1] * 3600 + clock[2] * 60 + clock[3]
    }
  }
  total[user] += cores * wall
}
END { for (user in total) printf "%s %.2f\n", user, total[user] / 3600 }
