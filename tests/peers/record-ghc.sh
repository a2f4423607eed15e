#!/bin/bash
# Records a real Haskell program, alone and under cabal. Needs ghc, ghc-prof and cabal-install.
source tests/peers/recording.bash

# The busy part is first-order. With Prelude's sum, or `when` in the loop, GHC 9.0.2's profiling runtime now and then
# aborts with "PAP object entered"; +RTS -V0.00005 -C0.00005 -A16k brings that out within a few runs.
cat > Main.hs <<'H'
import Control.Monad
import System.CPUTime
import System.Environment
import System.Exit
work :: Int -> Int
work n = total 0 [1 .. n]
total :: Int -> [Int] -> Int
total acc [] = acc
total acc (x : xs) = acc `seq` total (acc + x) xs
-- Long enough for a heap census on any machine.
busyUntil :: Integer -> IO ()
busyUntil end = do
  now <- getCPUTime
  if now < end && work (500000 + fromInteger (now `mod` 7)) > 0 then busyUntil end else return ()
main :: IO ()
main = do
  arguments <- getArgs
  print (arguments, work 1000)
  busyUntil 350000000000
  when (arguments == ["wait"]) $ writeFile "ready" "" >> busyUntil (10 ^ 14)
  exitWith (ExitFailure 5)
H
ghc -v0 -outputdir plain.d Main.hs -o plain
ghc -v0 -outputdir main.d -prof -fprof-auto Main.hs -o main

exits 5 spent record -o unbuilt -- ./plain
says err "ghc -O -prof -fprof-auto"
holds '.metric.total > 3e5' top unbuilt

# Without a profiling build or -rtsopts, the eventlog gives the threads and the collector.
ghc -v0 -outputdir plain.d -threaded -eventlog Main.hs -o logged
exits 5 spent record -o logged.run --heap -- ./logged
says out '([],'
holds '[.rows[] | select(.name == "mutator" or .kind == "gc").self] | add | . > 2.6e5 and . < 4.4e5' top logged.run -n 0
holds 'any(.rows[]; .name | endswith("capability 0"))' top logged.run --by track
exits 5 spent record -o own.run -- ./logged +RTS -l
holds '.format == "ghc-eventlog"' logged.eventlog

echo mine > main.hp
exits 5 spent record -o first --heap -- ./main "a b" -- +RTS
says out '["a b","--","+RTS"]'
says main.hp mine
bytes=$(awk '/total alloc/ { gsub(",", ""); print $4 }' first/profile.prof)
holds ".metric.total == $bytes and .rows[0].estimated == false" top first --metric alloc
# No tick need land in so small a heap's collections, so the profile says how many did.
ticks=$(awk '$1 == "GC" && $2 == "GC" { ticks = $(NF - 1) } END { print ticks }' first/profile.prof)
[ -n "$ticks" ] || fail "the profile leaves the collector out"
holds "[.rows[] | select(.kind == \"gc\").self] | (add // 0) == $ticks" top first -n 0 --metric ticks
holds '.metric.total > 0' top first --metric heap_peak
grep -q '^JOB .* -L120' first/profile.hp || fail "the names of bands are cut short"

stopped INT 130 -o interrupted -- ./main wait
holds 'any(.rows[]; .name == "work")' top interrupted --metric alloc
stopped TERM 143 -o killed --heap -- ./main wait
holds '.metric.total > 0' top killed --metric heap_peak

export CABAL_DIR=$scratch/cabal
mkdir "$CABAL_DIR" && touch "$CABAL_DIR/config"
printf 'cabal-version: 2.4\nname: app\nversion: 0\nexecutable app\n  main-is: Main.hs\n  build-depends: base\n' > app.cabal
exits 5 spent record -o cabal -- cabal run -v0 --offline -O0 --enable-profiling
says out '([],'
exits 5 spent record -o target --heap -- cabal run -v0 --offline -O0 --enable-profiling app -- x
says out '(["x"],'
holds '.metric.total > 0' top target --metric heap_peak
exits 1 spent record -o unprofiled -- cabal run -v0 --offline -O0 app
says err "cabal run --enable-profiling"

echo "-- edited" > Main.hs
exits 0 spent source cabal --metric alloc
says out "total 0 [1 .. n]"
echo "record with GHC: passed"
