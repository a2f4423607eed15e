-- Averages a stream of requests by route, with a space leak: the lazy map piles up
-- unevaluated sums, so the heap grows with the stream and not with the 50 routes.
-- Importing Data.Map.Strict, and making the fields of Stats strict, mends it.
module Main (main) where

import Data.List (foldl', sort)
import qualified Data.Map as Map
import Debug.Trace (traceMarkerIO)

data Request = Request {route :: Int, millis :: Double}

data Stats = Stats Int Double

requests :: Int -> [Request]
requests count = [Request (i * 7 `mod` 50) (fromIntegral (i * 7919 `mod` 1000)) | i <- [1 .. count]]

combine :: Stats -> Stats -> Stats
combine (Stats n total) (Stats m more) = Stats (n + m) (total + more)

record :: Map.Map Int Stats -> Request -> Map.Map Int Stats
record table request = Map.insertWith combine (route request) (Stats 1 (millis request)) table

median :: [Double] -> Double
median values = sort values !! (length values `div` 2)

main :: IO ()
main = do
  traceMarkerIO "calibrate"
  print (median (map millis (requests 60000)))
  traceMarkerIO "collect"
  let table = foldl' record Map.empty (requests 900000)
  print (Map.size table)
  traceMarkerIO "report"
  print (maximum [total / fromIntegral n | Stats n total <- Map.elems table])
