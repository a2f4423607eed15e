{-# LANGUAGE FlexibleContexts, PatternSynonyms #-}
-- relax.acc is `show relax`, and segmented.acc is `show segmented` under +ACC -dverbose, both as printed by
-- Accelerate's master branch at commit c22387ed. segmented.log is made up, in the form of +ACC -ddump-exec.
module Programs where

import Data.Array.Accelerate
import qualified Prelude as P

-- Halves a vector until its largest element is small, and counts the rounds.
relax :: Acc (Vector Float) -> Acc (Vector Float, Scalar Int)
relax v = awhile go step (T2 v (unit 0))
  where go (T2 u n) = zipWith (\e k -> e > 0.001 && k < 100) (maximum (map abs u)) n
        step (T2 u n) = T2 (map (/ 2) u) (map (+ 1) n)

-- A sparse matrix times a vector, and the largest value in each row.
segmented :: Acc (Vector Int) -> Acc (Vector Int) -> Acc (Vector Float) -> Acc (Vector Float)
          -> Acc (Vector Float, Vector Float)
segmented seg col val x = T2 (foldSeg (+) 0 (zipWith (*) val (gather col x)) seg) (fold1Seg max val seg)
