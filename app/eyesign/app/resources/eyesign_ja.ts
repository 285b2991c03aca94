<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="ja">
  <context>
    <name>eyesign</name>
    <message>
      <source> days</source>
      <translation> 日</translation>
    </message>
    <message>
      <source> min</source>
      <translation> 分</translation>
    </message>
    <message>
      <source> s</source>
      <translation> 秒</translation>
    </message>
    <message>
      <source>1 alarm</source>
      <translation>アラーム 1 回</translation>
    </message>
    <message>
      <source>1 day</source>
      <translation>1 日</translation>
    </message>
    <message>
      <source>1 squeeze held back</source>
      <translation>閉眼 1 回の通知を控えました</translation>
    </message>
    <message>
      <source>1. Scan the code with the phone's camera.</source>
      <translation>1. スマートフォンのカメラでコードを読み取ります。</translation>
    </message>
    <message>
      <source>192.168.1.20, or rtsp://…</source>
      <translation>192.168.1.20 または rtsp://…</translation>
    </message>
    <message>
      <source>2 weeks</source>
      <translation>2週間</translation>
    </message>
    <message>
      <source>2. If the browser warns, compare the certificate's SHA-256 fingerprint:</source>
      <translation>2. ブラウザーが警告を出したら、証明書の SHA-256 フィンガープリントを見比べてください：</translation>
    </message>
    <message>
      <source>2. The browser warns that the connection is not private, because this computer made its own certificate. Choose Advanced or Show Details, and go on. To be sure that it is this computer, compare the certificate's SHA-256 fingerprint:</source>
      <translation>2. このコンピューターが自分で作った証明書を使うため、ブラウザーが「接続はプライベートではありません」と警告します。「詳細設定」または「詳細を表示」から先へ進んでください。このコンピューターであることを確かめるには、証明書の SHA-256 フィンガープリントを見比べます：</translation>
    </message>
    <message>
      <source>3. Tap “Pair this phone”, then “Turn sound on”. Keep it open.</source>
      <translation>3.「この端末を登録」、続いて「音をオンにする」をタップし、開いたままにします。</translation>
    </message>
    <message>
      <source>30 min after</source>
      <translation>後の30分</translation>
    </message>
    <message>
      <source>30 min before</source>
      <translation>前の30分</translation>
    </message>
    <message>
      <source>4 weeks</source>
      <translation>4週間</translation>
    </message>
    <message>
      <source>8 weeks</source>
      <translation>8週間</translation>
    </message>
    <message>
      <source>; </source>
      <translation>、</translation>
    </message>
    <message>
      <source>A bed's name has at most 40 characters.</source>
      <translation>ベッドの名前は40文字までです。</translation>
    </message>
    <message>
      <source>A bed's name is shown to others, so it holds no address or password.</source>
      <translation>ベッドの名前はほかの人にも見えるため、アドレスやパスワードは使えません。</translation>
    </message>
    <message>
      <source>A chapter is missing</source>
      <translation>前のチャプターがありません</translation>
    </message>
    <message>
      <source>A large change is unlikely.</source>
      <translation>大きな変化はなさそうです。</translation>
    </message>
    <message>
      <source>A mask or tube is in the way of the eyes</source>
      <translation>マスクやチューブで目がよく見えません</translation>
    </message>
    <message>
      <source>A name has 1 to {count} characters.</source>
      <translation>名前は 1〜{count} 文字にしてください。</translation>
    </message>
    <message>
      <source>A paired phone rings only while its page is open. These ring a locked one too.</source>
      <translation>登録したスマートフォンは、ページを開いている間だけ鳴ります。次のサービスはロック中でも鳴らせます。</translation>
    </message>
    <message>
      <source>A quick search of {length} of longer videos suggests up to {rate} per hour ({count}).</source>
      <translation>長い動画 {length} を簡易的に調べると、多くて 1 時間あたり {rate} 件（{count} 件）の見込みです。</translation>
    </message>
    <message>
      <source>A sound pause lasts</source>
      <translation>消音の長さ</translation>
    </message>
    <message>
      <source>A watching pause lasts</source>
      <translation>見守りの一時停止の長さ</translation>
    </message>
    <message>
      <source>About the same as before</source>
      <translation>前とほぼ同じです</translation>
    </message>
    <message>
      <source>About {time} left</source>
      <translation>残り約 {time}</translation>
    </message>
    <message>
      <source>Access token, if it needs one</source>
      <translation>アクセストークン（必要な場合）</translation>
    </message>
    <message>
      <source>Acknowledged</source>
      <translation>確認時刻</translation>
    </message>
    <message>
      <source>Acknowledged at {time} on {device}</source>
      <translation>{time} に {device} で確認</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>追加</translation>
    </message>
    <message>
      <source>Add a camera</source>
      <translation>カメラを追加</translation>
    </message>
    <message>
      <source>Add a care note</source>
      <translation>ケアのメモを追加</translation>
    </message>
    <message>
      <source>Add a few pictures of the eyes</source>
      <translation>目の画像を数枚入れる</translation>
    </message>
    <message>
      <source>Add a note…</source>
      <translation>メモを追加…</translation>
    </message>
    <message>
      <source>Add a person to keep their log apart and to teach eyesign their sign.</source>
      <translation>人を追加すると、記録を分けたり、その人のサインを学習させたりできます。</translation>
    </message>
    <message>
      <source>Add a person…</source>
      <translation>人を追加…</translation>
    </message>
    <message>
      <source>Add a service…</source>
      <translation>サービスを追加…</translation>
    </message>
    <message>
      <source>Add missed (A)</source>
      <translation>見逃しを追加 (A)</translation>
    </message>
    <message>
      <source>Add more light.</source>
      <translation>もっと明るくしてください。</translation>
    </message>
    <message>
      <source>Add videos of</source>
      <translation>追加する動画の人</translation>
    </message>
    <message>
      <source>Address</source>
      <translation>アドレス</translation>
    </message>
    <message>
      <source>Add…</source>
      <translation>追加…</translation>
    </message>
    <message>
      <source>Advanced</source>
      <translation>詳細設定</translation>
    </message>
    <message>
      <source>After the clocks went back</source>
      <translation>時計を戻した後</translation>
    </message>
    <message>
      <source>Agreement: 0 is chance, and 1 is perfect.</source>
      <translation>一致度。0 は偶然と同じ、1 は完全一致。</translation>
    </message>
    <message>
      <source>Aim at the face more from the front.</source>
      <translation>もっと顔の正面から映してください。</translation>
    </message>
    <message>
      <source>Aim at the face, from closer.</source>
      <translation>もっと近くから、顔に向けてください。</translation>
    </message>
    <message>
      <source>Alarm rule</source>
      <translation>アラームのルール</translation>
    </message>
    <message>
      <source>Alarms</source>
      <translation>アラーム</translation>
    </message>
    <message>
      <source>Alerts above this</source>
      <translation>この線を超えると通知</translation>
    </message>
    <message>
      <source>Alerts without a verdict that would stop: {count}.</source>
      <translation>出なくなる未判定の通知: {count} 件。</translation>
    </message>
    <message>
      <source>All alarms are silent for {left}</source>
      <translation>すべてのアラームを消音中（残り{left}）</translation>
    </message>
    <message>
      <source>All beds</source>
      <translation>全ベッド</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>すべてのファイル</translation>
    </message>
    <message>
      <source>All notes…</source>
      <translation>メモ一覧…</translation>
    </message>
    <message>
      <source>All signs</source>
      <translation>すべてのサイン</translation>
    </message>
    <message>
      <source>Already taught</source>
      <translation>学習済み</translation>
    </message>
    <message>
      <source>Also changed in this time: {changes}</source>
      <translation>この間のほかの変更：{changes}</translation>
    </message>
    <message>
      <source>An MQTT broker's address looks like mqtt://192.168.1.10:1883</source>
      <translation>MQTT ブローカーのアドレスは mqtt://192.168.1.10:1883 のように入力します</translation>
    </message>
    <message>
      <source>An alarm begins at this volume, and rises until it is answered.</source>
      <translation>アラームはこの音量で始まり、応答するまで大きくなります。</translation>
    </message>
    <message>
      <source>An alarm is waiting. Answer it in the main window first.</source>
      <translation>アラームが鳴っています。先にメインの画面で応答してください。</translation>
    </message>
    <message>
      <source>An alarm was waiting: {names}</source>
      <translation>未対応のアラームがありました：{names}</translation>
    </message>
    <message>
      <source>An episode must end after it starts.</source>
      <translation>終了は開始より後にしてください。</translation>
    </message>
    <message>
      <source>Analyse again</source>
      <translation>再解析</translation>
    </message>
    <message>
      <source>Analyse them</source>
      <translation>これらを解析</translation>
    </message>
    <message>
      <source>Analyse them again</source>
      <translation>解析し直す</translation>
    </message>
    <message>
      <source>Analysis</source>
      <translation>解析</translation>
    </message>
    <message>
      <source>Analysis has finished.</source>
      <translation>解析が終わりました。</translation>
    </message>
    <message>
      <source>Android: search Settings for “CA certificate”, and choose the file.</source>
      <translation>Android：設定で「CA証明書」を検索し、このファイルを選びます。</translation>
    </message>
    <message>
      <source>Another bed has that name.</source>
      <translation>その名前はほかのベッドで使われています。</translation>
    </message>
    <message>
      <source>Another device has that name.</source>
      <translation>その名前はほかの端末で使われています。</translation>
    </message>
    <message>
      <source>Another eyesign (process {pid}) is already watching {name}.</source>
      <translation>別の eyesign（プロセス {pid}）がすでに {name} を見守っています。</translation>
    </message>
    <message>
      <source>Another medicine…</source>
      <translation>ほかの薬…</translation>
    </message>
    <message>
      <source>Another rule by night</source>
      <translation>夜間は別のルールにする</translation>
    </message>
    <message>
      <source>Another service</source>
      <translation>その他のサービス</translation>
    </message>
    <message>
      <source>Anybody could guess and read its topic on ntfy.sh. Add ntfy anew.</source>
      <translation>ntfy.sh 上のこのトピックは誰でも推測して読めます。ntfy を追加し直してください。</translation>
    </message>
    <message>
      <source>Asking the camera…</source>
      <translation>カメラに問い合わせています…</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>戻る</translation>
    </message>
    <message>
      <source>Back up…</source>
      <translation>バックアップ…</translation>
    </message>
    <message>
      <source>Bars are in the way of the eyes</source>
      <translation>柵で目がよく見えません</translation>
    </message>
    <message>
      <source>Bed</source>
      <translation>ベッド</translation>
    </message>
    <message>
      <source>Beds</source>
      <translation>ベッド</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>直前</translation>
    </message>
    <message>
      <source>Before and after: {change}</source>
      <translation>変更の前後：{change}</translation>
    </message>
    <message>
      <source>Before the clocks went back</source>
      <translation>時計を戻す前</translation>
    </message>
    <message>
      <source>Begin the trial</source>
      <translation>試してみる</translation>
    </message>
    <message>
      <source>Being checked</source>
      <translation>判定中</translation>
    </message>
    <message>
      <source>Both eyes</source>
      <translation>両目</translation>
    </message>
    <message>
      <source>Brush it away from the eyes and brows</source>
      <translation>目と眉にかかった髪をよけてください</translation>
    </message>
    <message>
      <source>By day</source>
      <translation>日中</translation>
    </message>
    <message>
      <source>By day and hour</source>
      <translation>日付・時間帯別</translation>
    </message>
    <message>
      <source>By night</source>
      <translation>夜間</translation>
    </message>
    <message>
      <source>By sign: {counts}.</source>
      <translation>サイン別：{counts}。</translation>
    </message>
    <message>
      <source>Call this address every 30 s while watching, so that another device can notice when the calls stop.</source>
      <translation>見守り中は30秒ごとにこのアドレスへ接続します。途絶えたことを別の機器で検知できます。</translation>
    </message>
    <message>
      <source>Camera lost</source>
      <translation>カメラが途切れました</translation>
    </message>
    <message>
      <source>Cameras found</source>
      <translation>見つかったカメラ</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>キャンセル</translation>
    </message>
    <message>
      <source>Cancel the test</source>
      <translation>テストをやめる</translation>
    </message>
    <message>
      <source>Cannot tell who is who</source>
      <translation>どの人か区別できません</translation>
    </message>
    <message>
      <source>Cannot tell who is who. Click the face to watch</source>
      <translation>どの人か区別できません。見守る人の顔をクリックしてください</translation>
    </message>
    <message>
      <source>Cannot tell who is who. Press Choose face, then click the face to watch</source>
      <translation>どの人か区別できません。「顔を選ぶ」を押してから、見守る人の顔をクリックしてください</translation>
    </message>
    <message>
      <source>Care</source>
      <translation>ケア</translation>
    </message>
    <message>
      <source>Care button {number}</source>
      <translation>ケアのボタン {number}</translation>
    </message>
    <message>
      <source>Care buttons</source>
      <translation>ケアのボタン</translation>
    </message>
    <message>
      <source>Care for {name}</source>
      <translation>{name} のケア</translation>
    </message>
    <message>
      <source>Care note</source>
      <translation>ケアのメモ</translation>
    </message>
    <message>
      <source>Care note (C)</source>
      <translation>ケアメモ (C)</translation>
    </message>
    <message>
      <source>Care notes</source>
      <translation>ケアのメモ</translation>
    </message>
    <message>
      <source>Care:</source>
      <translation>ケア：</translation>
    </message>
    <message>
      <source>Caution:</source>
      <translation>注意：</translation>
    </message>
    <message>
      <source>Changes</source>
      <translation>変更</translation>
    </message>
    <message>
      <source>Changes are saved at once. Pair a phone here to be woken in another room, and back up or delete what eyesign has stored.</source>
      <translation>変更はすぐに保存されます。別の部屋で気づけるようにスマートフォンを登録したり、保存されたデータをバックアップ・削除したりできます。</translation>
    </message>
    <message>
      <source>Changes:</source>
      <translation>変更：</translation>
    </message>
    <message>
      <source>Channel</source>
      <translation>チャンネル</translation>
    </message>
    <message>
      <source>Channel {number}</source>
      <translation>チャンネル {number}</translation>
    </message>
    <message>
      <source>Charts</source>
      <translation>グラフ</translation>
    </message>
    <message>
      <source>Check the light and the focus, or move the camera closer.</source>
      <translation>明るさとピントを確認するか、カメラを近づけてください。</translation>
    </message>
    <message>
      <source>Checking the last seven nights…</source>
      <translation>過去7晩を調べています…</translation>
    </message>
    <message>
      <source>Checking the verdicts…</source>
      <translation>判定を確認しています…</translation>
    </message>
    <message>
      <source>Choose a camera</source>
      <translation>カメラを選ぶ</translation>
    </message>
    <message>
      <source>Choose a camera on the computer.</source>
      <translation>コンピューターでカメラを選んでください。</translation>
    </message>
    <message>
      <source>Choose a camera, a stream or a video to begin</source>
      <translation>カメラ、ストリーム、動画のいずれかを選んでください</translation>
    </message>
    <message>
      <source>Choose face</source>
      <translation>顔を選ぶ</translation>
    </message>
    <message>
      <source>Choose one eye if the other is covered or does not close.</source>
      <translation>片方の目が覆われている場合や閉じない場合は、片目を選んでください。</translation>
    </message>
    <message>
      <source>Choose the care, or type a note.</source>
      <translation>ケアを選ぶか、メモを入力してください。</translation>
    </message>
    <message>
      <source>Choose the face on the computer</source>
      <translation>コンピューターで顔を選んでください</translation>
    </message>
    <message>
      <source>Choose the face to watch</source>
      <translation>見守る顔を選ぶ</translation>
    </message>
    <message>
      <source>Choose the phone, then send the test.</source>
      <translation>スマートフォンを選んでから、テストを送ってください。</translation>
    </message>
    <message>
      <source>Clear</source>
      <translation>解除</translation>
    </message>
    <message>
      <source>Click a bed, or press ← and →, to write its care notes. A double click, or Enter, enlarges it. Its ⋯ menu names it, chooses the face, pauses and stops.</source>
      <translation>クリックか ← → でベッドを選ぶと、そのベッドのケアを記録できます。ダブルクリックか Enter で拡大します。名前の設定、顔の選択、一時停止、終了は「⋯」メニューにあります。</translation>
    </message>
    <message>
      <source>Click episodes, then give them one verdict.</source>
      <translation>エピソードをクリックして、まとめて判定します。</translation>
    </message>
    <message>
      <source>Click your camera, and type its user name and password.</source>
      <translation>カメラをクリックして、そのユーザー名とパスワードを入力してください。</translation>
    </message>
    <message>
      <source>Clips let you see afterwards what happened. They stay on this computer.</source>
      <translation>クリップがあれば、あとから様子を確かめられます。保存先はこのコンピューターだけです。</translation>
    </message>
    <message>
      <source>Clips take at most</source>
      <translation>クリップの容量の上限</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>閉じる</translation>
    </message>
    <message>
      <source>Close other programs, or watch fewer or smaller pictures</source>
      <translation>ほかのプログラムを閉じるか、カメラの数や映像のサイズを減らしてください</translation>
    </message>
    <message>
      <source>Cohen's kappa</source>
      <translation>コーエンのカッパ係数</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比較</translation>
    </message>
    <message>
      <source>Compare eyesign with labels from ELAN, BORIS or a spreadsheet.</source>
      <translation>ELAN、BORIS、表計算のラベルと eyesign を比べます。</translation>
    </message>
    <message>
      <source>Comparing…</source>
      <translation>比較中…</translation>
    </message>
    <message>
      <source>Confirmed</source>
      <translation>確認済み</translation>
    </message>
    <message>
      <source>Confirmed, per observed hour</source>
      <translation>確認済み（観察1時間あたり）</translation>
    </message>
    <message>
      <source>Connect</source>
      <translation>接続</translation>
    </message>
    <message>
      <source>Connected. Each bed appears in Home Assistant once it is watched.</source>
      <translation>接続しました。見守りを始めたベッドが Home Assistant に表示されます。</translation>
    </message>
    <message>
      <source>Connecting…</source>
      <translation>接続しています…</translation>
    </message>
    <message>
      <source>Contours</source>
      <translation>輪郭</translation>
    </message>
    <message>
      <source>Cut off from eyesign</source>
      <translation>eyesign との接続が切れました</translation>
    </message>
    <message>
      <source>Day</source>
      <translation>日付</translation>
    </message>
    <message>
      <source>Day and month are unsure</source>
      <translation>月と日の順序が不明です</translation>
    </message>
    <message>
      <source>Day of the change</source>
      <translation>変更した日</translation>
    </message>
    <message>
      <source>Days</source>
      <translation>期間</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>削除</translation>
    </message>
    <message>
      <source>Delete all their data…</source>
      <translation>この人の全データを削除…</translation>
    </message>
    <message>
      <source>Delete every person, the whole log, all clips and the settings? This cannot be undone. Your own video files, exports and backups stay.</source>
      <translation>すべての人、記録、クリップ、設定を削除しますか？元には戻せません。お手元の動画、書き出したファイル、バックアップは残ります。</translation>
    </message>
    <message>
      <source>Delete everything…</source>
      <translation>すべて削除…</translation>
    </message>
    <message>
      <source>Delete the kept moments? Those that you marked or answered stay.</source>
      <translation>保存した場面を削除しますか？ 印を付けた場面と回答した場面は残ります。</translation>
    </message>
    <message>
      <source>Delete the log, notes, clips and teaching of {name}? This cannot be undone. Your own video files, exports and backups stay.</source>
      <translation>{name} の記録、メモ、クリップ、学習内容を削除しますか？元には戻せません。お手元の動画、書き出したファイル、バックアップは残ります。</translation>
    </message>
    <message>
      <source>Delete them now…</source>
      <translation>今すぐ削除…</translation>
    </message>
    <message>
      <source>Delete “{change}”?</source>
      <translation>「{change}」を削除しますか？</translation>
    </message>
    <message>
      <source>Demo video</source>
      <translation>デモ動画</translation>
    </message>
    <message>
      <source>Details</source>
      <translation>詳細</translation>
    </message>
    <message>
      <source>Did it help?</source>
      <translation>効果はあった？</translation>
    </message>
    <message>
      <source>Did you hear the chime?</source>
      <translation>チャイムは聞こえましたか？</translation>
    </message>
    <message>
      <source>Disagreements</source>
      <translation>不一致</translation>
    </message>
    <message>
      <source>Disagreements (D): {count}</source>
      <translation>不一致 (D): {count}</translation>
    </message>
    <message>
      <source>Disconnect</source>
      <translation>切断</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完了</translation>
    </message>
    <message>
      <source>Dose</source>
      <translation>量</translation>
    </message>
    <message>
      <source>Download eyesign's certificate</source>
      <translation>eyesignの証明書をダウンロード</translation>
    </message>
    <message>
      <source>Download it (4 MB)</source>
      <translation>ダウンロード (4 MB)</translation>
    </message>
    <message>
      <source>Drag a box around the bed, or click the face to watch. Keys: arrows, Shift to drag, Enter.</source>
      <translation>ベッドをドラッグで囲むか、見守る人の顔をクリックしてください。キー操作: 矢印、Shift でドラッグ、Enter。</translation>
    </message>
    <message>
      <source>Drag a box around where they lie, so that nobody else is watched in their place.</source>
      <translation>ほかの人を取り違えて見守らないように、寝る場所をドラッグで囲んでください。</translation>
    </message>
    <message>
      <source>Draw the bed</source>
      <translation>ベッドを囲む</translation>
    </message>
    <message>
      <source>Drop videos here to have them searched for the sign, or open a night that was watched. Choose an episode to see it, and press Real (R), False (F) or Unsure (U).</source>
      <translation>動画をここにドロップするとサインを探します。見守った夜を開くこともできます。エピソードを選んで確かめ、「本物」(R)、「誤り」(F)、「不明」(U) を押してください。</translation>
    </message>
    <message>
      <source>During</source>
      <translation>最中</translation>
    </message>
    <message>
      <source>Each answer is saved, and brings the next most alike. Stop whenever you like.</source>
      <translation>回答はそのつど保存され、次に似ている場面が表示されます。いつでもやめられます。</translation>
    </message>
    <message>
      <source>Each child</source>
      <translation>お子さんごと</translation>
    </message>
    <message>
      <source>Each night is counted with its day, for 24 hours from {start}.</source>
      <translation>{start} からの24時間を、日中も含めて一晩として数えています。</translation>
    </message>
    <message>
      <source>Each night's moments take at most</source>
      <translation>一晩の場面の容量の上限</translation>
    </message>
    <message>
      <source>Each of the others starts where the one before ends</source>
      <translation>残りは、前の録画が終わった時刻から始める</translation>
    </message>
    <message>
      <source>Each period needs at least {count} observed nights. A night that was observed only briefly counts for less.</source>
      <translation>それぞれの期間に、観察できた夜が {count} 晩以上必要です。短時間しか観察できなかった夜は、一晩分には数えません。</translation>
    </message>
    <message>
      <source>Each person has their own sensitivity and alarm rule. If eyesign rings for nothing, or misses their sign, teach it here from the episodes that you judged.</source>
      <translation>感度とアラームのルールは一人ずつ設定できます。何もないのに鳴るときやサインを見逃すときは、判定したエピソードを使ってここで学習させてください。</translation>
    </message>
    <message>
      <source>Each recording gets a file of its own.</source>
      <translation>録画ごとに別のファイルになります。</translation>
    </message>
    <message>
      <source>Edit…</source>
      <translation>編集…</translation>
    </message>
    <message>
      <source>Enlarge, or show all beds</source>
      <translation>拡大／すべてのベッドを表示</translation>
    </message>
    <message>
      <source>Entries that waited for the journal are damaged: {path}</source>
      <translation>保存を待っていた記録が壊れています: {path}</translation>
    </message>
    <message>
      <source>Episode</source>
      <translation>エピソード</translation>
    </message>
    <message>
      <source>Episodes</source>
      <translation>エピソード</translation>
    </message>
    <message>
      <source>Episodes at no label, in each hour observed.</source>
      <translation>ラベルのない所のエピソード（観察1時間あたり）。</translation>
    </message>
    <message>
      <source>Episodes marked false are left out, and unreviewed ones are counted.</source>
      <translation>誤りと判定したエピソードは除き、未判定のものは数えています。</translation>
    </message>
    <message>
      <source>Episodes per observed hour</source>
      <translation>観察1時間あたりの回数</translation>
    </message>
    <message>
      <source>Episodes per observed hour around care</source>
      <translation>ケア前後の観察1時間あたりの回数</translation>
    </message>
    <message>
      <source>Episodes per observed hour, by night</source>
      <translation>観察1時間あたりの回数（夜ごと）</translation>
    </message>
    <message>
      <source>Episodes:</source>
      <translation>エピソード：</translation>
    </message>
    <message>
      <source>Episodes: {name}</source>
      <translation>エピソード：{name}</translation>
    </message>
    <message>
      <source>Even a year of such nights might not settle it.</source>
      <translation>このような夜が1年分あっても、はっきりしないかもしれません。</translation>
    </message>
    <message>
      <source>Even faint squeezes</source>
      <translation>かすかな閉眼も通知</translation>
    </message>
    <message>
      <source>Every squeeze is still logged. Faults, and a squeeze of over {seconds} s, sound under every rule.</source>
      <translation>閉眼はすべて記録されます。異常と、{seconds} 秒を超える閉眼は、どのルールでも鳴ります。</translation>
    </message>
    <message>
      <source>Everybody</source>
      <translation>全員</translation>
    </message>
    <message>
      <source>Everything about {name}</source>
      <translation>{name} のすべての記録</translation>
    </message>
    <message>
      <source>Everything was deleted.</source>
      <translation>すべて削除しました。</translation>
    </message>
    <message>
      <source>Excel workbook (XLSX)</source>
      <translation>Excel ブック (XLSX)</translation>
    </message>
    <message>
      <source>Expert settings</source>
      <translation>上級者向けの設定</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>書き出し</translation>
    </message>
    <message>
      <source>Exporting…</source>
      <translation>書き出しています…</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>書き出し…</translation>
    </message>
    <message>
      <source>Eyes shut</source>
      <translation>閉眼度</translation>
    </message>
    <message>
      <source>Eyes to judge</source>
      <translation>判定する目</translation>
    </message>
    <message>
      <source>Face not visible</source>
      <translation>顔が見えません</translation>
    </message>
    <message>
      <source>Falling tone: eyesign cannot see</source>
      <translation>下がる音: eyesign が見えていません</translation>
    </message>
    <message>
      <source>False</source>
      <translation>誤り</translation>
    </message>
    <message>
      <source>False alert at {time}</source>
      <translation>誤警報 {time}</translation>
    </message>
    <message>
      <source>False alerts per hour</source>
      <translation>1時間あたりの誤警報</translation>
    </message>
    <message>
      <source>Fault alarms</source>
      <translation>異常アラーム</translation>
    </message>
    <message>
      <source>Feeding</source>
      <translation>食事・注入</translation>
    </message>
    <message>
      <source>Few</source>
      <translation>少ない</translation>
    </message>
    <message>
      <source>Fewer alerts, and more may be missed</source>
      <translation>通知は減りますが、見逃しが増えることがあります</translation>
    </message>
    <message>
      <source>Fewer episodes than before</source>
      <translation>前よりエピソードが少なくなっています</translation>
    </message>
    <message>
      <source>Files to go: {count}</source>
      <translation>残りのファイル: {count}</translation>
    </message>
    <message>
      <source>Filmed from {start} to {end}</source>
      <translation>撮影: {start} から {end} まで</translation>
    </message>
    <message>
      <source>Find more like this</source>
      <translation>似た場面を探す</translation>
    </message>
    <message>
      <source>Find more like this (M)</source>
      <translation>似た場面を探す (M)</translation>
    </message>
    <message>
      <source>Find more like this…</source>
      <translation>似た場面を探す…</translation>
    </message>
    <message>
      <source>Finish</source>
      <translation>完了</translation>
    </message>
    <message>
      <source>First day</source>
      <translation>開始日</translation>
    </message>
    <message>
      <source>First night after</source>
      <translation>後の期間の最初の夜</translation>
    </message>
    <message>
      <source>First night before</source>
      <translation>前の期間の最初の夜</translation>
    </message>
    <message>
      <source>For another week, tap the sign beside the address and turn warnings on. Then reload this page, and go on past the warning.</source>
      <translation>1週間延ばすには、アドレスの横のマークをタップして警告をオンにします。その後このページを再読み込みし、警告の先へ進んでください。</translation>
    </message>
    <message>
      <source>Format</source>
      <translation>形式</translation>
    </message>
    <message>
      <source>Frame rate…</source>
      <translation>フレームレート…</translation>
    </message>
    <message>
      <source>Frames a second</source>
      <translation>1 秒あたりのコマ数</translation>
    </message>
    <message>
      <source>Full log</source>
      <translation>全記録</translation>
    </message>
    <message>
      <source>Full log with charts (PDF)</source>
      <translation>グラフ付きの全記録 (PDF)</translation>
    </message>
    <message>
      <source>General</source>
      <translation>一般</translation>
    </message>
    <message>
      <source>Getting ready</source>
      <translation>準備しています</translation>
    </message>
    <message>
      <source>Glasses are in the way of the eyes</source>
      <translation>眼鏡で目がよく見えません</translation>
    </message>
    <message>
      <source>Go back to before the last teaching</source>
      <translation>直前の学習を取り消す</translation>
    </message>
    <message>
      <source>Go on with nothing taught</source>
      <translation>学習なしで続ける</translation>
    </message>
    <message>
      <source>Go to where you sleep. Leave your phone as it will be at night.</source>
      <translation>寝る場所へ行ってください。スマートフォンは夜と同じ状態にしてください。</translation>
    </message>
    <message>
      <source>Google's face model is missing, so the built-in tracker is used. It is less accurate.</source>
      <translation>Google の顔モデルがないため、内蔵の追跡機能を使っています。精度は下がります。</translation>
    </message>
    <message>
      <source>Grid (G)</source>
      <translation>一覧 (G)</translation>
    </message>
    <message>
      <source>Hair is in the way of the eyes</source>
      <translation>髪で目がよく見えません</translation>
    </message>
    <message>
      <source>Handover</source>
      <translation>申し送り</translation>
    </message>
    <message>
      <source>Handover note</source>
      <translation>申し送りメモ</translation>
    </message>
    <message>
      <source>Handover note:</source>
      <translation>申し送りメモ：</translation>
    </message>
    <message>
      <source>Handover of one night (PDF)</source>
      <translation>一晩の申し送り (PDF)</translation>
    </message>
    <message>
      <source>Heartbeat address</source>
      <translation>死活監視のアドレス</translation>
    </message>
    <message>
      <source>Held back by teaching</source>
      <translation>学習により保留</translation>
    </message>
    <message>
      <source>Held back by the alarm rule</source>
      <translation>アラームのルールにより鳴らしませんでした</translation>
    </message>
    <message>
      <source>Help</source>
      <translation>ヘルプ</translation>
    </message>
    <message>
      <source>History</source>
      <translation>履歴</translation>
    </message>
    <message>
      <source>Hits</source>
      <translation>検出</translation>
    </message>
    <message>
      <source>Hold Shift or Ctrl to select several recordings</source>
      <translation>Shift か Ctrl を押しながら複数の録画を選べます</translation>
    </message>
    <message>
      <source>Home Assistant does not accept this token.</source>
      <translation>Home Assistant がこのトークンを受け付けません。</translation>
    </message>
    <message>
      <source>Home Assistant has stopped, so it will flash and ring nothing.</source>
      <translation>Home Assistant が停止しているため、照明や音では知らせません。</translation>
    </message>
    <message>
      <source>Hours</source>
      <translation>時間帯</translation>
    </message>
    <message>
      <source>How this was produced</source>
      <translation>作成方法</translation>
    </message>
    <message>
      <source>How well the marked times overlap: 0 to 1.</source>
      <translation>印をつけた時間の重なり具合（0〜1）。</translation>
    </message>
    <message>
      <source>I heard nothing</source>
      <translation>何も聞こえなかった</translation>
    </message>
    <message>
      <source>I know</source>
      <translation>了解</translation>
    </message>
    <message>
      <source>I'm coming</source>
      <translation>今行きます</translation>
    </message>
    <message>
      <source>I'm coming (space)</source>
      <translation>今行きます（スペース）</translation>
    </message>
    <message>
      <source>I'm coming to {name} (space)</source>
      <translation>{name} へ今行きます（スペース）</translation>
    </message>
    <message>
      <source>If no page opens</source>
      <translation>ページが開かないとき</translation>
    </message>
    <message>
      <source>If the rates stay so, about {count} more nights in each period may settle it.</source>
      <translation>この頻度が続けば、それぞれの期間にあと約{count}晩ではっきりする可能性があります。</translation>
    </message>
    <message>
      <source>If the rates stay so, about {count} more nights may settle it.</source>
      <translation>この頻度が続けば、あと約{count}晩ではっきりする可能性があります。</translation>
    </message>
    <message>
      <source>If this is your child and not a toy, click the face on the computer</source>
      <translation>おもちゃではなくお子さんなら、パソコンで顔をクリックしてください</translation>
    </message>
    <message>
      <source>If you see the sign and no alert comes, press That was the sign (Ctrl+T) within ten seconds. In Night view, click a picture to get the controls back.</source>
      <translation>サインが見えたのに鳴らなかったときは、10 秒以内に「今のがサイン」(Ctrl+T) を押してください。夜間表示では、映像をクリックするとボタンが戻ります。</translation>
    </message>
    <message>
      <source>Import labels…</source>
      <translation>ラベルを読み込む…</translation>
    </message>
    <message>
      <source>In the last seven nights and their days, this rule would have raised {alarms}.</source>
      <translation>過去7晩とその日中にこのルールを使っていた場合、{alarms}でした。</translation>
    </message>
    <message>
      <source>In use: {sign}</source>
      <translation>使用中：{sign}</translation>
    </message>
    <message>
      <source>Include a picture of the eyes</source>
      <translation>目の画像を含める</translation>
    </message>
    <message>
      <source>Include the person's name</source>
      <translation>名前を含める</translation>
    </message>
    <message>
      <source>Install the Pushover app, and allow Critical Alerts or alarms in its settings. Your user key is on pushover.net. Create an application there to get a token.</source>
      <translation>Pushover アプリを入れ、その設定で重大な通知またはアラームを許可してください。ユーザーキーは pushover.net にあります。そこでアプリケーションを作成するとトークンが得られます。</translation>
    </message>
    <message>
      <source>Install the free ntfy app, and subscribe to this topic. Keep the topic secret. On Android, switch on instant delivery, and let its urgent notifications override Do Not Disturb. A silenced iPhone may not ring: try the test alarm.</source>
      <translation>無料の ntfy アプリを入れ、このトピックを購読してください。トピックは人に知らせないでください。Android では即時配信をオンにし、緊急の通知がサイレントモード中も鳴るようにします。消音中の iPhone は鳴らないことがあるので、テストアラームで確かめてください。</translation>
    </message>
    <message>
      <source>Is this the sign of {name}?</source>
      <translation>これは {name} のサインですか？</translation>
    </message>
    <message>
      <source>Is this the sign?</source>
      <translation>これはサインですか？</translation>
    </message>
    <message>
      <source>Is this your child?</source>
      <translation>お子さんですか？</translation>
    </message>
    <message>
      <source>It cannot alert you.</source>
      <translation>この端末ではお知らせできません。</translation>
    </message>
    <message>
      <source>It cannot alert you. Reload this page to see how to pair it again.</source>
      <translation>この端末ではお知らせできません。再読み込みすると、登録し直す方法が表示されます。</translation>
    </message>
    <message>
      <source>It cannot be used, because it would alert on relaxed sleep.</source>
      <translation>穏やかな睡眠でも通知してしまうため、使えません。</translation>
    </message>
    <message>
      <source>It cannot be used, because it would make more mistakes than now.</source>
      <translation>今より誤りが増えるため、使えません。</translation>
    </message>
    <message>
      <source>It ends in the next file</source>
      <translation>次のファイルに続きます</translation>
    </message>
    <message>
      <source>It goes on from {name}.</source>
      <translation>{name} の続きです。</translation>
    </message>
    <message>
      <source>It holds back 1 squeeze.</source>
      <translation>閉眼 1 回の通知を控えます。</translation>
    </message>
    <message>
      <source>It holds back {count} squeezes.</source>
      <translation>閉眼 {count} 回の通知を控えます。</translation>
    </message>
    <message>
      <source>It is not an address that Apprise knows.</source>
      <translation>Apprise が扱えるアドレスではありません。</translation>
    </message>
    <message>
      <source>It opens during a squeeze that is listed with the file before.</source>
      <translation>強い閉眼の途中から始まります。そのエピソードは前のファイルにあります。</translation>
    </message>
    <message>
      <source>It saves itself.</source>
      <translation>自動で保存されます。</translation>
    </message>
    <message>
      <source>It should see an eye however they lie, in the light that the room has at night.</source>
      <translation>夜の部屋の明るさで、どの向きに寝ても片目は映るようにしてください。</translation>
    </message>
    <message>
      <source>It took the message, but not its picture.</source>
      <translation>メッセージは受け付けられましたが、画像は受け付けられませんでした。</translation>
    </message>
    <message>
      <source>It works once, for another {left}.</source>
      <translation>1回だけ使えます。残り {left}。</translation>
    </message>
    <message>
      <source>It works. The trial is not kept in the log.</source>
      <translation>正しく動いています。この試しは記録に残りません。</translation>
    </message>
    <message>
      <source>It would have alerted, but teaching held it back.</source>
      <translation>通知するところでしたが、学習により保留されました。</translation>
    </message>
    <message>
      <source>Its clock may be wrong</source>
      <translation>時計が正しくないかもしれません</translation>
    </message>
    <message>
      <source>Its key (PEM file)</source>
      <translation>その秘密鍵（PEM ファイル）</translation>
    </message>
    <message>
      <source>Keep clips for</source>
      <translation>クリップの保存期間</translation>
    </message>
    <message>
      <source>Keep live moments…</source>
      <translation>見守り中の場面を保存…</translation>
    </message>
    <message>
      <source>Keep moments that did not alert for</source>
      <translation>アラートにならなかった場面の保存期間</translation>
    </message>
    <message>
      <source>Keep some moments that did not alert, so that “Find more like this” can search live nights? Each is a few seconds of small grey pictures of the eyes and brows, with the face's movements as numbers. They stay on this computer: at most {megabytes} MB for each night, for {days}. Those that you answer stay with their recording.</source>
      <translation>「似た場面を探す」で見守り中の夜も探せるように、アラートにならなかった場面の一部を保存しますか？ 1 つの場面は、目と眉の小さな白黒画像が数秒分と、顔の動きを表す数値です。保存先はこのコンピューターだけで、一晩あたり最大 {megabytes} MB、期間は {days}です。回答した場面は、その記録と一緒に残ります。</translation>
    </message>
    <message>
      <source>Keep the eyes of some live moments that did not alert</source>
      <translation>アラートにならなかった場面の一部について、目の画像を保存する</translation>
    </message>
    <message>
      <source>Keep the present rule</source>
      <translation>現在のルールのままにする</translation>
    </message>
    <message>
      <source>Keep them</source>
      <translation>保存する</translation>
    </message>
    <message>
      <source>Keep this computer quiet while a phone can ring</source>
      <translation>スマートフォンを鳴らせる間は、このパソコンを鳴らさない</translation>
    </message>
    <message>
      <source>Keep this page in front, with the phone on its charger. A locked phone may silence any web page. For that case, set up notifications in Settings on the computer.</source>
      <translation>このページを表示したまま、充電器につないでおいてください。画面がロックされると、ウェブページの音は鳴らないことがあります。それに備えて、コンピューターの「設定」で通知も設定してください。</translation>
    </message>
    <message>
      <source>Kept moments with a new alert: {new} of {count}. They give no fair rate.</source>
      <translation>新しく通知される保存場面: {count} 件のうち {new} 件。ここから正しい頻度は分かりません。</translation>
    </message>
    <message>
      <source>Kept now: {megabytes} MB</source>
      <translation>現在の保存量: {megabytes} MB</translation>
    </message>
    <message>
      <source>Labelled squeezes that eyesign found.</source>
      <translation>ラベルのうち、eyesign が見つけたもの。</translation>
    </message>
    <message>
      <source>Labelled squeezes that it did not find.</source>
      <translation>ラベルのうち、見つけられなかったもの。</translation>
    </message>
    <message>
      <source>Labels</source>
      <translation>ラベル</translation>
    </message>
    <message>
      <source>Labels for training (CSV)</source>
      <translation>訓練用ラベル (CSV)</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>言語</translation>
    </message>
    <message>
      <source>Last day</source>
      <translation>終了日</translation>
    </message>
    <message>
      <source>Last night</source>
      <translation>昨夜</translation>
    </message>
    <message>
      <source>Last night after</source>
      <translation>後の期間の最後の夜</translation>
    </message>
    <message>
      <source>Last night before</source>
      <translation>前の期間の最後の夜</translation>
    </message>
    <message>
      <source>Last seen {time}</source>
      <translation>最後の接続 {time}</translation>
    </message>
    <message>
      <source>Later</source>
      <translation>あとで</translation>
    </message>
    <message>
      <source>Least sure</source>
      <translation>判断に迷う場面</translation>
    </message>
    <message>
      <source>Leave it in place, and move the camera to see an eye</source>
      <translation>マスクやチューブは外さず、目が見える位置にカメラを動かしてください</translation>
    </message>
    <message>
      <source>Left out:</source>
      <translation>省略：</translation>
    </message>
    <message>
      <source>Left out: {length} observed at other hours.</source>
      <translation>ほかの時間帯に観察した {length} は除いています。</translation>
    </message>
    <message>
      <source>Left to review</source>
      <translation>未確認あり</translation>
    </message>
    <message>
      <source>Left to review: {count}</source>
      <translation>未判定：残り {count} 件</translation>
    </message>
    <message>
      <source>Length</source>
      <translation>長さ</translation>
    </message>
    <message>
      <source>Length in seconds</source>
      <translation>長さ（秒）</translation>
    </message>
    <message>
      <source>Let Home Assistant acknowledge alarms</source>
      <translation>Home Assistant からアラームを確認できるようにする</translation>
    </message>
    <message>
      <source>Let paired phones on this network watch and answer alarms</source>
      <translation>登録したスマートフォンでの見守りとアラームの確認を許可する</translation>
    </message>
    <message>
      <source>Like the sign</source>
      <translation>サインらしさ</translation>
    </message>
    <message>
      <source>Likely range</source>
      <translation>推定範囲</translation>
    </message>
    <message>
      <source>Likely range (95%)</source>
      <translation>推定範囲 (95%)</translation>
    </message>
    <message>
      <source>Listen on</source>
      <translation>待ち受けるアドレス</translation>
    </message>
    <message>
      <source>Listening</source>
      <translation>受信中</translation>
    </message>
    <message>
      <source>Listening: {names}</source>
      <translation>受信中: {names}</translation>
    </message>
    <message>
      <source>Live watches</source>
      <translation>ライブの見守り</translation>
    </message>
    <message>
      <source>Locked phones</source>
      <translation>ロック中のスマートフォン</translation>
    </message>
    <message>
      <source>Log in to the Home Assistant app on the phone, and allow Critical Alerts. Create a long-lived access token in your profile, under Security.</source>
      <translation>スマートフォンの Home Assistant アプリにログインし、重大な通知を許可してください。プロフィールの「セキュリティ」で長期間有効なアクセストークンを作成します。</translation>
    </message>
    <message>
      <source>Logging has stopped, but alarms still sound. {cause}</source>
      <translation>記録が止まっています。アラームは鳴ります。{cause}</translation>
    </message>
    <message>
      <source>Look at eyesign's output on the computer, and open the newest address there.</source>
      <translation>コンピューターでeyesignの出力を見て、いちばん新しいアドレスを開いてください。</translation>
    </message>
    <message>
      <source>Look at {places}: a new alert may be a sign that nobody has marked.</source>
      <translation>{places} を見てください。新しい通知は、まだ印のないサインかもしれません。</translation>
    </message>
    <message>
      <source>Looking for</source>
      <translation>探している例</translation>
    </message>
    <message>
      <source>Looking for the face…</source>
      <translation>顔を探しています…</translation>
    </message>
    <message>
      <source>Looking for videos…</source>
      <translation>動画を探しています…</translation>
    </message>
    <message>
      <source>Loop (L)</source>
      <translation>ループ (L)</translation>
    </message>
    <message>
      <source>MQTT broker</source>
      <translation>MQTT ブローカー</translation>
    </message>
    <message>
      <source>Mark it as false</source>
      <translation>「誤り」にする</translation>
    </message>
    <message>
      <source>Mark it as real</source>
      <translation>「本物」にする</translation>
    </message>
    <message>
      <source>Mark it as unsure</source>
      <translation>「不明」にする</translation>
    </message>
    <message>
      <source>Marked as the sign</source>
      <translation>サインの印</translation>
    </message>
    <message>
      <source>Marked by a person</source>
      <translation>人が記録</translation>
    </message>
    <message>
      <source>Marked by a person. eyesign did not alert here.</source>
      <translation>人が印をつけました。eyesign はここでは通知していません。</translation>
    </message>
    <message>
      <source>Marks the sign in the last few seconds (Ctrl+T)</source>
      <translation>直前の数秒間のサインに印を付けます (Ctrl+T)</translation>
    </message>
    <message>
      <source>Median length</source>
      <translation>長さの中央値</translation>
    </message>
    <message>
      <source>Medicine</source>
      <translation>与薬</translation>
    </message>
    <message>
      <source>Missed at {time}</source>
      <translation>見逃し {time}</translation>
    </message>
    <message>
      <source>Misses</source>
      <translation>見逃し</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>モデル</translation>
    </message>
    <message>
      <source>Month</source>
      <translation>1か月</translation>
    </message>
    <message>
      <source>More alerts, and more may be false</source>
      <translation>通知は増えますが、誤報も増えることがあります</translation>
    </message>
    <message>
      <source>More episodes than before</source>
      <translation>前よりエピソードが多くなっています</translation>
    </message>
    <message>
      <source>More for this bed</source>
      <translation>このベッドのメニュー</translation>
    </message>
    <message>
      <source>Most alike</source>
      <translation>よく似た場面</translation>
    </message>
    <message>
      <source>Most of that time was not observed, so there may have been more.</source>
      <translation>その期間の大半は観察できていないため、実際にはもっと多かった可能性があります。</translation>
    </message>
    <message>
      <source>Most of the night so far was not observed: only {seen} of {whole} ({share}).</source>
      <translation>ここまでの大半は観察できていません。観察できたのは {whole}のうち {seen}（{share}）だけです。</translation>
    </message>
    <message>
      <source>Most of the night was not observed: only {seen} of {whole} ({share}).</source>
      <translation>この夜の大半は観察できませんでした。観察できたのは {whole}のうち {seen}（{share}）だけです。</translation>
    </message>
    <message>
      <source>Move the camera closer.</source>
      <translation>カメラを近づけてください。</translation>
    </message>
    <message>
      <source>Move the camera to look over them</source>
      <translation>柵の上から映るようにカメラを動かしてください</translation>
    </message>
    <message>
      <source>Mute (S)</source>
      <translation>消音 (S)</translation>
    </message>
    <message>
      <source>N, P: next, previous episode    ←, →: frame    [, ]: move edges here    +, −: zoom</source>
      <translation>N, P: 次・前のエピソード    ←, →: コマ送り    [, ]: 端をここへ    +, −: ズーム</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名前</translation>
    </message>
    <message>
      <source>Name of the medicine</source>
      <translation>薬の名前</translation>
    </message>
    <message>
      <source>Name of the sign</source>
      <translation>サインの名前</translation>
    </message>
    <message>
      <source>Name this sign, such as Frown</source>
      <translation>サインに名前を付ける（例：しかめ顔）</translation>
    </message>
    <message>
      <source>Network camera</source>
      <translation>ネットワークカメラ</translation>
    </message>
    <message>
      <source>Network camera…</source>
      <translation>ネットワークカメラ…</translation>
    </message>
    <message>
      <source>New</source>
      <translation>新規</translation>
    </message>
    <message>
      <source>New alerts on unmarked time: {rate} per hour ({count} in {length}).</source>
      <translation>判定のない時間での新しい通知: 1 時間あたり {rate} 件（{length} で {count} 件）。</translation>
    </message>
    <message>
      <source>New alerts per hour could not be counted: there is no unmarked video to run.</source>
      <translation>1 時間あたりの新しい通知は数えられませんでした。試せる判定のない動画がありません。</translation>
    </message>
    <message>
      <source>New code</source>
      <translation>新しいコード</translation>
    </message>
    <message>
      <source>Next</source>
      <translation>次へ</translation>
    </message>
    <message>
      <source>Next (N)</source>
      <translation>次へ (N)</translation>
    </message>
    <message>
      <source>Next night</source>
      <translation>次の夜</translation>
    </message>
    <message>
      <source>Next try in {left}</source>
      <translation>次の試行まで {left}</translation>
    </message>
    <message>
      <source>Night view</source>
      <translation>夜間表示</translation>
    </message>
    <message>
      <source>Nights beginning</source>
      <translation>夜が始まる日</translation>
    </message>
    <message>
      <source>Nights observed</source>
      <translation>観察できた夜</translation>
    </message>
    <message>
      <source>Nights run from {start} to {end}.</source>
      <translation>夜は {start} から {end} までです。</translation>
    </message>
    <message>
      <source>Nights to compare</source>
      <translation>比べる夜</translation>
    </message>
    <message>
      <source>Nights vary, so it could really be anything from {low} to {high}.</source>
      <translation>夜ごとのばらつきを考えると、実際は「{low}」から「{high}」の間と考えられます。</translation>
    </message>
    <message>
      <source>Nights vary, so it could really be {low}, or anything above that.</source>
      <translation>夜ごとのばらつきを考えると、実際は「{low}」かそれ以上です。</translation>
    </message>
    <message>
      <source>No</source>
      <translation>いいえ</translation>
    </message>
    <message>
      <source>No Home Assistant answers at this address.</source>
      <translation>このアドレスでは Home Assistant が応答しません。</translation>
    </message>
    <message>
      <source>No alert came?</source>
      <translation>鳴らなかったときは</translation>
    </message>
    <message>
      <source>No bed</source>
      <translation>ベッドなし</translation>
    </message>
    <message>
      <source>No camera answered. That is common, and does not mean that yours is broken.

Many cameras are sold with ONVIF switched off. Switch it on in the camera's own app, and search again.

Guest Wi-Fi, a VPN or a firewall can also hide a camera. Find its IP address in its app or your router, and type it below.</source>
      <translation>応答したカメラはありませんでした。よくあることで、故障とは限りません。

多くのカメラは ONVIF がオフの状態で売られています。カメラのアプリでオンにして、もう一度検索してください。

ゲスト用 Wi-Fi、VPN、ファイアウォールが原因のこともあります。カメラのアプリかルーターで IP アドレスを調べて、下に入力してください。</translation>
    </message>
    <message>
      <source>No camera is watched. Start watching.</source>
      <translation>見守り中のカメラがありません。見守りを始めてください。</translation>
    </message>
    <message>
      <source>No care notes on these days.</source>
      <translation>この期間にケアのメモはありません。</translation>
    </message>
    <message>
      <source>No episode in the time that was observed</source>
      <translation>観察できた時間にエピソードはありませんでした</translation>
    </message>
    <message>
      <source>No episode on these days has a picture.</source>
      <translation>この期間には、画像のあるエピソードがありません。</translation>
    </message>
    <message>
      <source>No episode was seen before, and some were after.</source>
      <translation>前の期間にはエピソードが見られず、後の期間には見られました。</translation>
    </message>
    <message>
      <source>No episode was seen in either period, so there is no change to measure.</source>
      <translation>どちらの期間にもエピソードが見られなかったため、変化は測れません。</translation>
    </message>
    <message>
      <source>No episodes or notes.</source>
      <translation>エピソードもメモもありません。</translation>
    </message>
    <message>
      <source>No face in view</source>
      <translation>顔が映っていません</translation>
    </message>
    <message>
      <source>No face is in view, so the size may not suit. You can aim the camera later.</source>
      <translation>顔が映っていないため、映像のサイズが合わないかもしれません。カメラの向きは後でも変えられます。</translation>
    </message>
    <message>
      <source>No live picture</source>
      <translation>現在の映像はありません</translation>
    </message>
    <message>
      <source>No loudspeaker, phone or notification is known to work.</source>
      <translation>動作を確認できたスピーカー、スマートフォン、通知がありません。</translation>
    </message>
    <message>
      <source>No more episodes.</source>
      <translation>エピソードはもうありません。</translation>
    </message>
    <message>
      <source>No name</source>
      <translation>名前なし</translation>
    </message>
    <message>
      <source>No overlay</source>
      <translation>重ね表示なし</translation>
    </message>
    <message>
      <source>No phone has logged in to it with the Home Assistant app yet.</source>
      <translation>Home Assistant アプリでログインしたスマートフォンがまだありません。</translation>
    </message>
    <message>
      <source>No phone is listening</source>
      <translation>受信中のスマートフォンなし</translation>
    </message>
    <message>
      <source>No picture</source>
      <translation>画像なし</translation>
    </message>
    <message>
      <source>No picture from the camera</source>
      <translation>カメラから映像が届きません</translation>
    </message>
    <message>
      <source>No picture leaves this computer unless you set that up.</source>
      <translation>自分で設定しない限り、画像がこのコンピューターの外に出ることはありません。</translation>
    </message>
    <message>
      <source>No picture of the eyes is left from that moment.</source>
      <translation>その場面の目の画像は残っていません。</translation>
    </message>
    <message>
      <source>No program on this computer opens {path}</source>
      <translation>{path} を開けるプログラムがこのコンピューターにありません</translation>
    </message>
    <message>
      <source>No room for {count} more</source>
      <translation>ほか {count} 件は載せきれません</translation>
    </message>
    <message>
      <source>No squeeze was seen. Face the camera, add light, and squeeze harder.</source>
      <translation>検出できませんでした。カメラに顔を向け、明るくして、もっと強く目を閉じてください。</translation>
    </message>
    <message>
      <source>No video was kept of this moment.</source>
      <translation>この時点の映像は保存されていません。</translation>
    </message>
    <message>
      <source>No webcam was found. Plug one in, or choose below.</source>
      <translation>ウェブカメラが見つかりません。接続するか、下から選んでください。</translation>
    </message>
    <message>
      <source>Nobody is there now. Whoever lies there will be watched.</source>
      <translation>今は誰もいません。ここに寝た人を見守ります。</translation>
    </message>
    <message>
      <source>Nobody was watched in this night.</source>
      <translation>この夜は誰も見守っていません。</translation>
    </message>
    <message>
      <source>Nobody would hear an alarm</source>
      <translation>アラームが誰にも届きません</translation>
    </message>
    <message>
      <source>None.</source>
      <translation>なし。</translation>
    </message>
    <message>
      <source>Not analysed</source>
      <translation>未解析</translation>
    </message>
    <message>
      <source>Not answered</source>
      <translation>未応答</translation>
    </message>
    <message>
      <source>Not compared, since eyesign did not know it throughout: {signs}</source>
      <translation>eyesign が期間を通して知っていたサインではないため、比較に含めていません：{signs}</translation>
    </message>
    <message>
      <source>Not in use yet.</source>
      <translation>まだ使われていません。</translation>
    </message>
    <message>
      <source>Not keeping up</source>
      <translation>映像に追いつけません</translation>
    </message>
    <message>
      <source>Not now</source>
      <translation>あとで</translation>
    </message>
    <message>
      <source>Not observed</source>
      <translation>観察できず</translation>
    </message>
    <message>
      <source>Not observed: {reasons}.</source>
      <translation>観察できなかった理由：{reasons}。</translation>
    </message>
    <message>
      <source>Not ready yet</source>
      <translation>まだ準備ができていません</translation>
    </message>
    <message>
      <source>Not reviewed</source>
      <translation>未判定</translation>
    </message>
    <message>
      <source>Not saved. {cause}</source>
      <translation>保存できていません。{cause}</translation>
    </message>
    <message>
      <source>Not searched</source>
      <translation>探していないもの</translation>
    </message>
    <message>
      <source>Not stored yet</source>
      <translation>まだ保存されていません</translation>
    </message>
    <message>
      <source>Not that one</source>
      <translation>別の場面</translation>
    </message>
    <message>
      <source>Not watching</source>
      <translation>見守っていません</translation>
    </message>
    <message>
      <source>Not watching. Resumes in {left}</source>
      <translation>見守っていません。{left} 後に再開します</translation>
    </message>
    <message>
      <source>Note</source>
      <translation>メモ</translation>
    </message>
    <message>
      <source>Note on this episode (T)</source>
      <translation>このエピソードのメモ (T)</translation>
    </message>
    <message>
      <source>Noted for {name}: {note}</source>
      <translation>{name} に記録しました: {note}</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>メモの数</translation>
    </message>
    <message>
      <source>Nothing</source>
      <translation>なし</translation>
    </message>
    <message>
      <source>Nothing else like it was found.</source>
      <translation>ほかに似た場面は見つかりませんでした。</translation>
    </message>
    <message>
      <source>Nothing has been sent to {name} yet.</source>
      <translation>{name} にはまだ何も送っていません。</translation>
    </message>
    <message>
      <source>Nothing heard since {time}, so this phone cannot alert you. Go and look. Then check the Wi-Fi and the computer. If they are fine, reload this page, and go on past any warning.</source>
      <translation>{time}から応答がなく、この端末ではお知らせできません。様子を見に行ってから、Wi-Fiとコンピューターを確認してください。問題がなければ再読み込みし、警告が出たら先へ進んでください。</translation>
    </message>
    <message>
      <source>Nothing is sent to {name}. {why}</source>
      <translation>{name} には何も送りません。{why}</translation>
    </message>
    <message>
      <source>Nothing left to review</source>
      <translation>未判定はありません</translation>
    </message>
    <message>
      <source>Nothing that was taught is in use.</source>
      <translation>学習内容は使われていません。</translation>
    </message>
    <message>
      <source>Nothing was observed in the last seven nights, so eyesign cannot tell how often this rule would sound.</source>
      <translation>過去7晩は観察できた時間がないため、このルールで何回鳴るかは分かりません。</translation>
    </message>
    <message>
      <source>Nothing was observed, so eyesign cannot say how the night went.</source>
      <translation>まったく観察できなかったため、この夜の様子は eyesign にはわかりません。</translation>
    </message>
    <message>
      <source>Nothing was restored, because a clip or the settings file is open in another program. Close it and try again.</source>
      <translation>クリップまたは設定ファイルがほかのプログラムで開かれているため、何も復元されませんでした。それを閉じて、もう一度お試しください。</translation>
    </message>
    <message>
      <source>Nothing was watched or noted during this night.</source>
      <translation>この夜は、見守りもメモもありません。</translation>
    </message>
    <message>
      <source>Nothing was watching</source>
      <translation>見守っていませんでした</translation>
    </message>
    <message>
      <source>Notification addresses</source>
      <translation>通知先のアドレス</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>OK</translation>
    </message>
    <message>
      <source>Observed</source>
      <translation>観察できた時間</translation>
    </message>
    <message>
      <source>Observed for {seen} of the {whole} so far ({share}).</source>
      <translation>ここまでの {whole}のうち {seen}（{share}）を観察できました。</translation>
    </message>
    <message>
      <source>Observed for {seen} of {whole} ({share}).</source>
      <translation>{whole}のうち {seen}（{share}）を観察できました。</translation>
    </message>
    <message>
      <source>Observed, no episode</source>
      <translation>観察あり、0回</translation>
    </message>
    <message>
      <source>Older nights are on the computer.</source>
      <translation>これより前の夜はコンピューターで見られます。</translation>
    </message>
    <message>
      <source>Older notes are corrected on the computer.</source>
      <translation>前のメモはコンピューターで訂正してください。</translation>
    </message>
    <message>
      <source>On Windows, allow eyesign when asked, and set the network to Private.</source>
      <translation>Windows では、確認が出たら eyesign を許可し、ネットワークを「プライベート」にしてください。</translation>
    </message>
    <message>
      <source>On battery, this computer may go to sleep. Plug it in, with the lid open.</source>
      <translation>バッテリー駆動中はスリープすることがあります。電源につなぎ、ふたを開けたままにしてください。</translation>
    </message>
    <message>
      <source>On duty</source>
      <translation>担当者</translation>
    </message>
    <message>
      <source>On duty: {names}</source>
      <translation>担当：{names}</translation>
    </message>
    <message>
      <source>On duty: {name}</source>
      <translation>担当：{name}</translation>
    </message>
    <message>
      <source>On duty…</source>
      <translation>担当者…</translation>
    </message>
    <message>
      <source>On every page: Space answers an alarm, Ctrl+1 to Ctrl+6 turn pages, and F1 helps.</source>
      <translation>どのページでも、スペースでアラームに応答、Ctrl+1〜Ctrl+6 でページの切り替え、F1 でヘルプを表示します。</translation>
    </message>
    <message>
      <source>On the computer, open Settings, choose “Pair a phone” and scan the code.</source>
      <translation>コンピューターで設定を開き、「スマートフォンを登録」を選んでコードを読み取ってください。</translation>
    </message>
    <message>
      <source>On the computer: {warning}</source>
      <translation>コンピューター側: {warning}</translation>
    </message>
    <message>
      <source>One alarm was answered, after {wait}.</source>
      <translation>アラーム 1 回が {wait}後に確認されました。</translation>
    </message>
    <message>
      <source>One cluster: {clusters}.</source>
      <translation>続けて起きた時間帯が 1 回：{clusters}。</translation>
    </message>
    <message>
      <source>One episode, at {time}</source>
      <translation>エピソードは {time} に 1 件</translation>
    </message>
    <message>
      <source>One frame back</source>
      <translation>1コマ戻る</translation>
    </message>
    <message>
      <source>One frame forward</source>
      <translation>1コマ進む</translation>
    </message>
    <message>
      <source>One period was reviewed more than the other. Review takes out false episodes, so that alone can change the rate.</source>
      <translation>判定済みの割合が期間によって違います。判定すると誤りが除かれるため、それだけで頻度が変わることがあります。</translation>
    </message>
    <message>
      <source>Only phones ring. This computer sounds if none of them can.</source>
      <translation>スマートフォンだけが鳴ります。どれも鳴らせないときは、このパソコンが鳴ります。</translation>
    </message>
    <message>
      <source>Only the clearest squeezes</source>
      <translation>はっきりした閉眼だけ通知</translation>
    </message>
    <message>
      <source>Only the file's date is known</source>
      <translation>更新日時しか分かりません</translation>
    </message>
    <message>
      <source>Only {free} GB is free for the log. Delete some files.</source>
      <translation>記録用の空きが {free} GB しかありません。ファイルを削除してください。</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>開く</translation>
    </message>
    <message>
      <source>Open a folder of videos</source>
      <translation>動画のフォルダーを開く</translation>
    </message>
    <message>
      <source>Open files…</source>
      <translation>ファイル…</translation>
    </message>
    <message>
      <source>Open folder…</source>
      <translation>フォルダー…</translation>
    </message>
    <message>
      <source>Open its folder</source>
      <translation>フォルダーを開く</translation>
    </message>
    <message>
      <source>Open or drop videos here to analyse them.</source>
      <translation>解析する動画を開くか、ここにドロップしてください。</translation>
    </message>
    <message>
      <source>Open videos</source>
      <translation>動画を開く</translation>
    </message>
    <message>
      <source>Opening the picture…</source>
      <translation>映像を開いています…</translation>
    </message>
    <message>
      <source>Or shift by (a minus makes it earlier)</source>
      <translation>または時刻をずらす（マイナスで早くなります）</translation>
    </message>
    <message>
      <source>Other reasons</source>
      <translation>その他の理由</translation>
    </message>
    <message>
      <source>Over 7 days</source>
      <translation>7日間の平均</translation>
    </message>
    <message>
      <source>Overlay</source>
      <translation>重ね表示</translation>
    </message>
    <message>
      <source>Own certificate (PEM file)</source>
      <translation>独自の証明書（PEM ファイル）</translation>
    </message>
    <message>
      <source>Pair a phone</source>
      <translation>スマートフォンを登録</translation>
    </message>
    <message>
      <source>Pair a phone…</source>
      <translation>スマートフォンを登録…</translation>
    </message>
    <message>
      <source>Pair this phone</source>
      <translation>この端末を登録</translation>
    </message>
    <message>
      <source>Paired phones</source>
      <translation>登録したスマートフォン</translation>
    </message>
    <message>
      <source>Paired phones open {address}</source>
      <translation>登録したスマートフォンでは {address} を開きます</translation>
    </message>
    <message>
      <source>Password</source>
      <translation>パスワード</translation>
    </message>
    <message>
      <source>Password refused</source>
      <translation>パスワードが拒否されました</translation>
    </message>
    <message>
      <source>Pause watching for {minutes} min</source>
      <translation>見守りを {minutes} 分間止める</translation>
    </message>
    <message>
      <source>Paused</source>
      <translation>一時停止中</translation>
    </message>
    <message>
      <source>People</source>
      <translation>人</translation>
    </message>
    <message>
      <source>Period after</source>
      <translation>後の期間</translation>
    </message>
    <message>
      <source>Period before</source>
      <translation>前の期間</translation>
    </message>
    <message>
      <source>Person</source>
      <translation>見守る人</translation>
    </message>
    <message>
      <source>Person and bed…</source>
      <translation>人とベッド…</translation>
    </message>
    <message>
      <source>Person in the videos to open</source>
      <translation>開く動画に映っている人</translation>
    </message>
    <message>
      <source>Person in this recording</source>
      <translation>この録画に映っている人</translation>
    </message>
    <message>
      <source>Phone</source>
      <translation>スマートフォン</translation>
    </message>
    <message>
      <source>Phone and clips</source>
      <translation>スマートフォンとクリップ</translation>
    </message>
    <message>
      <source>Phone {number}</source>
      <translation>スマートフォン {number}</translation>
    </message>
    <message>
      <source>Phones</source>
      <translation>スマートフォン</translation>
    </message>
    <message>
      <source>Phones are switched off.</source>
      <translation>スマートフォンとの接続はオフです。</translation>
    </message>
    <message>
      <source>Phones cannot connect to {address}, but watching goes on. {cause}</source>
      <translation>スマートフォンは {address} に接続できませんが、見守りは続いています。{cause}</translation>
    </message>
    <message>
      <source>Phones cannot connect: another program is using the port of {address}. Close it, or choose another port. Watching goes on.</source>
      <translation>スマートフォンが接続できません。{address} のポートをほかのプログラムが使っています。それを終了するか、別のポートを選んでください。見守りは続いています。</translation>
    </message>
    <message>
      <source>Phones cannot connect: this computer is on no network.</source>
      <translation>スマートフォンが接続できません。このコンピューターはネットワークにつながっていません。</translation>
    </message>
    <message>
      <source>Phones cannot connect: {address} is not this computer's address. It may have changed. Watching goes on.</source>
      <translation>スマートフォンが接続できません。{address} はこのコンピューターのアドレスではありません。アドレスが変わった可能性があります。見守りは続いています。</translation>
    </message>
    <message>
      <source>Pick a change to compare the nights before and after it.</source>
      <translation>変更を選ぶと、その前後の夜を比べます。</translation>
    </message>
    <message>
      <source>Picture and alerts are about {seconds} s late (HLS)</source>
      <translation>映像とアラートは約 {seconds} 秒遅れます（HLS）</translation>
    </message>
    <message>
      <source>Picture size</source>
      <translation>映像のサイズ</translation>
    </message>
    <message>
      <source>Picture too poor</source>
      <translation>映像が不鮮明です</translation>
    </message>
    <message>
      <source>Pictures are switched off on the computer.</source>
      <translation>画像はコンピューター側でオフになっています。</translation>
    </message>
    <message>
      <source>Place the camera</source>
      <translation>カメラを置く</translation>
    </message>
    <message>
      <source>Play</source>
      <translation>再生</translation>
    </message>
    <message>
      <source>Play (space)</source>
      <translation>再生 (スペース)</translation>
    </message>
    <message>
      <source>Play the clip (K)</source>
      <translation>クリップを再生 (K)</translation>
    </message>
    <message>
      <source>Plot</source>
      <translation>グラフ</translation>
    </message>
    <message>
      <source>Plot of the last seconds</source>
      <translation>直前のグラフ</translation>
    </message>
    <message>
      <source>Points</source>
      <translation>点</translation>
    </message>
    <message>
      <source>Present rule</source>
      <translation>現在のルール</translation>
    </message>
    <message>
      <source>Press a care button, or type a note.</source>
      <translation>ケアのボタンを押すか、メモを入力してください。</translation>
    </message>
    <message>
      <source>Preview</source>
      <translation>プレビュー</translation>
    </message>
    <message>
      <source>Preview the teaching</source>
      <translation>学習をプレビュー</translation>
    </message>
    <message>
      <source>Preview this sensitivity</source>
      <translation>この感度をプレビュー</translation>
    </message>
    <message>
      <source>Previous night</source>
      <translation>前の夜</translation>
    </message>
    <message>
      <source>Print…</source>
      <translation>印刷…</translation>
    </message>
    <message>
      <source>Put the camera where it will stay first, since the size is chosen for the face.</source>
      <translation>先にカメラを使う場所に置いてください。顔の大きさに合った映像を選びます。</translation>
    </message>
    <message>
      <source>Put your own face where theirs will be, to see and hear what an alert is like.</source>
      <translation>見守る人の顔の位置にご自分の顔を置き、アラートの表示と音を確かめてください。</translation>
    </message>
    <message>
      <source>QR code</source>
      <translation>QR コード</translation>
    </message>
    <message>
      <source>Ranges are 95% intervals that allow for bursts of episodes, and for runs of good and bad nights. Spells that last for weeks can still make them too narrow.</source>
      <translation>範囲は、エピソードの連発や、良い夜・悪い夜が続くことを考慮した95%区間です。それでも、何週間も続く波があると狭すぎることがあります。</translation>
    </message>
    <message>
      <source>Ready for tonight</source>
      <translation>今夜の準備ができました</translation>
    </message>
    <message>
      <source>Ready for tonight?</source>
      <translation>今夜の準備は？</translation>
    </message>
    <message>
      <source>Ready?</source>
      <translation>就寝前</translation>
    </message>
    <message>
      <source>Real</source>
      <translation>本物</translation>
    </message>
    <message>
      <source>Reason</source>
      <translation>理由</translation>
    </message>
    <message>
      <source>Recording</source>
      <translation>録画</translation>
    </message>
    <message>
      <source>Recordings</source>
      <translation>録画</translation>
    </message>
    <message>
      <source>Recordings: {count}</source>
      <translation>録画 {count} 件</translation>
    </message>
    <message>
      <source>Relax for three seconds, then squeeze your eyes shut for two.</source>
      <translation>3秒間力を抜いてから、2秒間ぎゅっと目を閉じてください。</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>削除</translation>
    </message>
    <message>
      <source>Remove {name} from the log, with its verdicts and clips? Your video file stays.</source>
      <translation>{name} を判定やクリップとともに記録から削除しますか？動画ファイルは残ります。</translation>
    </message>
    <message>
      <source>Remove {name}? It is cut off at once, and will get no more alerts.</source>
      <translation>{name} を削除しますか？すぐに接続が切れ、アラートは届かなくなります。</translation>
    </message>
    <message>
      <source>Remove {name}? It will get no more alerts.</source>
      <translation>{name} を削除しますか？アラートは届かなくなります。</translation>
    </message>
    <message>
      <source>Rename…</source>
      <translation>名前を変更…</translation>
    </message>
    <message>
      <source>Replace the settings file that cannot be read</source>
      <translation>読み込めない設定ファイルを置き換える</translation>
    </message>
    <message>
      <source>Report for a doctor's visit</source>
      <translation>受診用レポート</translation>
    </message>
    <message>
      <source>Report for a doctor's visit (PDF)</source>
      <translation>受診用レポート (PDF)</translation>
    </message>
    <message>
      <source>Report for the doctor…</source>
      <translation>受診用レポート…</translation>
    </message>
    <message>
      <source>Response map</source>
      <translation>応答マップ</translation>
    </message>
    <message>
      <source>Restore</source>
      <translation>復元</translation>
    </message>
    <message>
      <source>Restore a backup</source>
      <translation>バックアップを復元</translation>
    </message>
    <message>
      <source>Restore…</source>
      <translation>復元…</translation>
    </message>
    <message>
      <source>Resume</source>
      <translation>再開</translation>
    </message>
    <message>
      <source>Review</source>
      <translation>見直し</translation>
    </message>
    <message>
      <source>Reviewed</source>
      <translation>判定済み</translation>
    </message>
    <message>
      <source>Rising tone: a strong eye closure</source>
      <translation>上がる音: 強い閉眼</translation>
    </message>
    <message>
      <source>Run as in watching on {length} of video, from start to end. Analysing it again gives the same counts.</source>
      <translation>{length} の動画を、見守りと同じ方法で最初から最後まで試しました。解析し直しても同じ件数になります。</translation>
    </message>
    <message>
      <source>Run on {length} from longer videos: around the verdicts, and spread over the rest. A doubtful episode may go the other way when they are analysed whole.</source>
      <translation>長い動画のうち {length}（判定の前後と、残りの各所）で試しました。全体を解析すると、きわどいエピソードの結果は変わることがあります。</translation>
    </message>
    <message>
      <source>Run on {length} of kept moments. The rest of those nights cannot be checked.</source>
      <translation>保存された場面 {length} で試しました。その夜の残りの時間は確かめられません。</translation>
    </message>
    <message>
      <source>Run on {length} of saved clips. The rest of those nights cannot be checked.</source>
      <translation>保存されたクリップ {length} で試しました。その夜の残りの時間は確かめられません。</translation>
    </message>
    <message>
      <source>Running their video slowly, because watching comes first…</source>
      <translation>見守りを優先しているため、動画をゆっくり試しています…</translation>
    </message>
    <message>
      <source>Running their video…</source>
      <translation>動画を試しています…</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save a clip of each episode, with 5 s before and after</source>
      <translation>各エピソードを前後5秒つきのクリップとして保存する</translation>
    </message>
    <message>
      <source>Save as</source>
      <translation>名前を付けて保存</translation>
    </message>
    <message>
      <source>Save as PDF…</source>
      <translation>PDFで保存…</translation>
    </message>
    <message>
      <source>Save in a folder</source>
      <translation>フォルダーに保存</translation>
    </message>
    <message>
      <source>Save what I heard</source>
      <translation>聞こえたものを保存</translation>
    </message>
    <message>
      <source>Saved</source>
      <translation>保存しました</translation>
    </message>
    <message>
      <source>Saved {path}</source>
      <translation>{path} に保存しました</translation>
    </message>
    <message>
      <source>Saved.</source>
      <translation>保存しました。</translation>
    </message>
    <message>
      <source>Save…</source>
      <translation>保存…</translation>
    </message>
    <message>
      <source>Saving…</source>
      <translation>保存しています…</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>検索</translation>
    </message>
    <message>
      <source>Search my network</source>
      <translation>ネットワークを検索</translation>
    </message>
    <message>
      <source>Searching…</source>
      <translation>探しています…</translation>
    </message>
    <message>
      <source>See how the night went</source>
      <translation>夜の様子を見る</translation>
    </message>
    <message>
      <source>Select all (Ctrl+A)</source>
      <translation>すべて選択 (Ctrl+A)</translation>
    </message>
    <message>
      <source>Send a test</source>
      <translation>テスト送信</translation>
    </message>
    <message>
      <source>Send a test and add it</source>
      <translation>テストを送って追加</translation>
    </message>
    <message>
      <source>Sending failed. Check the address, the login and the network.</source>
      <translation>送信に失敗しました。アドレス、ログイン情報、ネットワークを確認してください。</translation>
    </message>
    <message>
      <source>Sending to {name} failed. Check the network and Settings.</source>
      <translation>{name} への送信に失敗しました。ネットワークと設定を確認してください。</translation>
    </message>
    <message>
      <source>Sending…</source>
      <translation>送信中…</translation>
    </message>
    <message>
      <source>Sensitivity</source>
      <translation>感度</translation>
    </message>
    <message>
      <source>Sensitivity is set for each person, on the People page.</source>
      <translation>感度は「人」のページで一人ずつ設定します。</translation>
    </message>
    <message>
      <source>Sent. Check that it arrived.</source>
      <translation>送信しました。届いたか確認してください。</translation>
    </message>
    <message>
      <source>Sent. Check that the bed says “Watching”.</source>
      <translation>送信しました。「見守り中」になるか確認してください。</translation>
    </message>
    <message>
      <source>Server</source>
      <translation>サーバー</translation>
    </message>
    <message>
      <source>Service</source>
      <translation>サービス</translation>
    </message>
    <message>
      <source>Set the camera to 10 or more, or check its network</source>
      <translation>カメラを毎秒10コマ以上に設定するか、ネットワークを確認してください</translation>
    </message>
    <message>
      <source>Set the volume so that you hear both tones from where you will be.</source>
      <translation>ふだんいる場所で両方の音が聞こえる音量にしてください。</translation>
    </message>
    <message>
      <source>Set times</source>
      <translation>時刻を設定</translation>
    </message>
    <message>
      <source>Set times of {count}…</source>
      <translation>{count} 件の時刻を設定…</translation>
    </message>
    <message>
      <source>Set times…</source>
      <translation>時刻を設定…</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>設定</translation>
    </message>
    <message>
      <source>Several faces are in view. You can choose one once the camera is watched.</source>
      <translation>複数の顔が映っています。見守りを始めた後で、どの顔かを選べます。</translation>
    </message>
    <message>
      <source>Show deleted notes</source>
      <translation>削除したメモも表示</translation>
    </message>
    <message>
      <source>Show each bed in Home Assistant, which can flash a lamp or shake a pillow. Type the address of its MQTT broker.</source>
      <translation>各ベッドを Home Assistant に表示します。照明の点滅や枕の振動で知らせることができます。MQTT ブローカーのアドレスを入力してください。</translation>
    </message>
    <message>
      <source>Show eyesign</source>
      <translation>eyesign を表示</translation>
    </message>
    <message>
      <source>Show pictures on phones</source>
      <translation>スマートフォンに画像を表示する</translation>
    </message>
    <message>
      <source>Show the guide</source>
      <translation>ガイドを表示</translation>
    </message>
    <message>
      <source>Show the guide again</source>
      <translation>ガイドをもう一度見る</translation>
    </message>
    <message>
      <source>Show the password</source>
      <translation>パスワードを表示</translation>
    </message>
    <message>
      <source>Sign</source>
      <translation>サイン</translation>
    </message>
    <message>
      <source>Silence</source>
      <translation>消音する</translation>
    </message>
    <message>
      <source>Silence all alarms…</source>
      <translation>すべて消音…</translation>
    </message>
    <message>
      <source>Silence every alarm, on the computer and on phones, for {minutes} min?</source>
      <translation>コンピューターとスマートフォンのすべてのアラームを{minutes}分間消音しますか？</translation>
    </message>
    <message>
      <source>Silence this for 3 min</source>
      <translation>この音を3分間止める</translation>
    </message>
    <message>
      <source>Skip the guide</source>
      <translation>ガイドを飛ばす</translation>
    </message>
    <message>
      <source>Skip these</source>
      <translation>これらを飛ばす</translation>
    </message>
    <message>
      <source>Slow motion</source>
      <translation>スローモーション</translation>
    </message>
    <message>
      <source>Some entries are not stored yet. Free some disk space first.</source>
      <translation>まだ保存されていない記録があります。先にディスクの空きを作ってください。</translation>
    </message>
    <message>
      <source>Some false alerts cannot yet be told from real episodes, so they still ring. Confirm more real ones, and teach again.</source>
      <translation>一部の誤報は本物とまだ区別できないため、引き続き鳴ります。本物をさらに確認してから、もう一度教えてください。</translation>
    </message>
    <message>
      <source>Some phones cannot find a computer by name. Try another address, if offered.</source>
      <translation>コンピューターを名前で見つけられない機種もあります。「別のアドレスを試す」があれば試してください。</translation>
    </message>
    <message>
      <source>Somebody else has gone on duty since. Save again to replace them.</source>
      <translation>その後、別の人が担当になりました。交代するにはもう一度保存してください。</translation>
    </message>
    <message>
      <source>Somebody has changed this note since, so it was left as it is.</source>
      <translation>このメモはその後ほかの人が変更したため、そのままにしました。</translation>
    </message>
    <message>
      <source>Somebody has chosen a face since, so nothing was changed.</source>
      <translation>ほかの人が先に顔を選んだため、変更しませんでした。</translation>
    </message>
    <message>
      <source>Somebody has judged this alarm since, so nothing was changed.</source>
      <translation>このアラームは他の人がすでに判定したため、変更しませんでした。</translation>
    </message>
    <message>
      <source>Something went wrong inside eyesign ({error}).</source>
      <translation>eyesign の内部で問題が起きました（{error}）。</translation>
    </message>
    <message>
      <source>Sound</source>
      <translation>音</translation>
    </message>
    <message>
      <source>Sound at every squeeze</source>
      <translation>閉眼のたびに鳴らす</translation>
    </message>
    <message>
      <source>Sound is paused. Turn it back on.</source>
      <translation>音が一時停止中です。音を戻してください。</translation>
    </message>
    <message>
      <source>Sound now plays on {device}. Test it.</source>
      <translation>音の出力先が {device} に変わりました。音を確認してください。</translation>
    </message>
    <message>
      <source>Sound only at long squeezes</source>
      <translation>長い閉眼のときだけ鳴らす</translation>
    </message>
    <message>
      <source>Sound only at repeated squeezes</source>
      <translation>閉眼が繰り返されたときだけ鳴らす</translation>
    </message>
    <message>
      <source>Sound pauses</source>
      <translation>消音</translation>
    </message>
    <message>
      <source>Sound plays on {device}, at {percent}%.</source>
      <translation>音は {device} から音量 {percent}% で鳴ります。</translation>
    </message>
    <message>
      <source>Sound plays on {device}.</source>
      <translation>音は {device} から鳴ります。</translation>
    </message>
    <message>
      <source>Sound was paused for {length}.</source>
      <translation>消音していた時間は {length}です。</translation>
    </message>
    <message>
      <source>Sound when the camera is lost for</source>
      <translation>カメラが途切れてから鳴らすまで</translation>
    </message>
    <message>
      <source>Sound when the face is out of sight for</source>
      <translation>顔が見えなくなってから鳴らすまで</translation>
    </message>
    <message>
      <source>Sounds at every squeeze</source>
      <translation>閉眼のたびに鳴ります</translation>
    </message>
    <message>
      <source>Sounds only at squeezes longer than {seconds} s</source>
      <translation>{seconds} 秒を超える閉眼のときだけ鳴ります</translation>
    </message>
    <message>
      <source>Sounds only at {count} squeezes within {minutes} min</source>
      <translation>{minutes} 分以内に {count} 回の閉眼があったときだけ鳴ります</translation>
    </message>
    <message>
      <source>Speed</source>
      <translation>速度</translation>
    </message>
    <message>
      <source>Spreadsheet (CSV)</source>
      <translation>表計算 (CSV)</translation>
    </message>
    <message>
      <source>Start eyesign when I log in</source>
      <translation>ログイン時に eyesign を起動する</translation>
    </message>
    <message>
      <source>Start time</source>
      <translation>開始時刻</translation>
    </message>
    <message>
      <source>Starting</source>
      <translation>起動中</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>Stop and close</source>
      <translation>停止して閉じる</translation>
    </message>
    <message>
      <source>Stop listening</source>
      <translation>受信をやめる</translation>
    </message>
    <message>
      <source>Stop the browser's warnings for good</source>
      <translation>ブラウザーの警告を出なくする</translation>
    </message>
    <message>
      <source>Stop watching and analysing first.</source>
      <translation>先に見守りと解析を止めてください。</translation>
    </message>
    <message>
      <source>Stop watching {name}? There will be no alerts.</source>
      <translation>{name} の見守りを停止しますか？アラートは鳴らなくなります。</translation>
    </message>
    <message>
      <source>Stop watching…</source>
      <translation>見守りを終了…</translation>
    </message>
    <message>
      <source>Storage</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Strip of the night</source>
      <translation>一晩の帯グラフ</translation>
    </message>
    <message>
      <source>Strong eye closure</source>
      <translation>強い閉眼</translation>
    </message>
    <message>
      <source>Strong eye closures: {name}</source>
      <translation>強い閉眼: {name}</translation>
    </message>
    <message>
      <source>Subtitles (WebVTT)</source>
      <translation>字幕 (WebVTT)</translation>
    </message>
    <message>
      <source>Such as Cot or Room 3</source>
      <translation>例: ベビーベッド、3号室</translation>
    </message>
    <message>
      <source>Suction</source>
      <translation>吸引</translation>
    </message>
    <message>
      <source>Switch the camera on, on the same network as this computer. Search for it, or type its IP address or its stream's address below.</source>
      <translation>カメラの電源を入れ、このコンピューターと同じネットワークにつないでください。検索するか、IP アドレスまたはストリームのアドレスを下に入力します。</translation>
    </message>
    <message>
      <source>Take them off, or move the lamp or the camera</source>
      <translation>眼鏡を外すか、照明かカメラを動かしてください</translation>
    </message>
    <message>
      <source>Taken for the next chapter</source>
      <translation>次のチャプターとみなしました</translation>
    </message>
    <message>
      <source>Tap this before you leave, or the computer will sound a warning.</source>
      <translation>ページを閉じる前にタップしてください。タップしないと、コンピューターで警告音が鳴ります。</translation>
    </message>
    <message>
      <source>Tap your child's face</source>
      <translation>お子さんの顔をタップしてください</translation>
    </message>
    <message>
      <source>Taught sign</source>
      <translation>教えたサイン</translation>
    </message>
    <message>
      <source>Teach</source>
      <translation>学習</translation>
    </message>
    <message>
      <source>Teaching held back a real episode of {name}, so it now holds back nothing.</source>
      <translation>学習によって {name} さんの本物のエピソードが保留されたため、現在は何も保留しません。</translation>
    </message>
    <message>
      <source>Teaching held back one look, which did not sound and is not counted.</source>
      <translation>教えた内容により1件を保留しました。アラームは鳴らず、回数にも含めていません。</translation>
    </message>
    <message>
      <source>Teaching held back {count} looks, which did not sound and are not counted.</source>
      <translation>教えた内容により{count}件を保留しました。アラームは鳴らず、回数にも含めていません。</translation>
    </message>
    <message>
      <source>Teaching held this back, so it did not sound. Was it a real one?</source>
      <translation>学習により保留したため、鳴りませんでした。これは本物でしたか？</translation>
    </message>
    <message>
      <source>Test alarm in 30 s</source>
      <translation>30秒後にテストアラーム</translation>
    </message>
    <message>
      <source>Test alarm in {seconds} s</source>
      <translation>テストアラームまで {seconds} 秒</translation>
    </message>
    <message>
      <source>Test sound</source>
      <translation>音を確認</translation>
    </message>
    <message>
      <source>Test the sound</source>
      <translation>音を確認する</translation>
    </message>
    <message>
      <source>That includes no change at all.</source>
      <translation>この範囲には「変化なし」も含まれます。</translation>
    </message>
    <message>
      <source>That is fewer than usual: {rate} an observed hour, against {usual} on {nights} earlier nights.</source>
      <translation>ふだんより少なめです。観察1時間あたり {rate} 回で、これまでの {nights} 晩は {usual} 回でした。</translation>
    </message>
    <message>
      <source>That is little time to go by.</source>
      <translation>目安にするには短い時間です。</translation>
    </message>
    <message>
      <source>That is more than 10,000 videos. Open fewer at a time.</source>
      <translation>動画が10,000本を超えています。分けて開いてください。</translation>
    </message>
    <message>
      <source>That is more than the usual ups and downs between nights.</source>
      <translation>夜ごとの普段のばらつきを超える差です。</translation>
    </message>
    <message>
      <source>That is more than usual: {rate} an observed hour, against {usual} on {nights} earlier nights.</source>
      <translation>ふだんより多めです。観察1時間あたり {rate} 回で、これまでの {nights} 晩は {usual} 回でした。</translation>
    </message>
    <message>
      <source>That is normal after a camera is reset, updated or replaced. If it was not, another device may be posing as it.
SHA-256: {fingerprint}</source>
      <translation>カメラを初期化、更新、交換した後であれば正常です。心当たりがない場合は、別の機器がなりすましているおそれがあります。
SHA-256: {fingerprint}</translation>
    </message>
    <message>
      <source>That is who will be watched.</source>
      <translation>この人を見守ります。</translation>
    </message>
    <message>
      <source>That is within the usual ups and downs: {rate} an observed hour, against {usual} on {nights} earlier nights.</source>
      <translation>ふだんの増減の範囲内です。観察1時間あたり {rate} 回で、これまでの {nights} 晩は {usual} 回でした。</translation>
    </message>
    <message>
      <source>That is {rate} an observed hour. Too little to tell whether it is usual: that takes {fewest} earlier nights.</source>
      <translation>観察1時間あたり {rate} 回です。記録が少なく、ふだんどおりかは判断できません（{fewest} 晩分の記録が必要です）。</translation>
    </message>
    <message>
      <source>That recording has been deleted.</source>
      <translation>その記録は削除されました。</translation>
    </message>
    <message>
      <source>That time is still to come. Check the day.</source>
      <translation>未来の時刻です。日付を確かめてください。</translation>
    </message>
    <message>
      <source>That was taken back.</source>
      <translation>取り消しました。</translation>
    </message>
    <message>
      <source>That was the sign</source>
      <translation>今のがサイン</translation>
    </message>
    <message>
      <source>The MQTT broker does not answer, so Home Assistant is told nothing.</source>
      <translation>MQTT ブローカーが応答しないため、Home Assistant には何も伝わりません。</translation>
    </message>
    <message>
      <source>The MQTT broker refused the user name or password.</source>
      <translation>MQTT ブローカーがユーザー名またはパスワードを拒否しました。</translation>
    </message>
    <message>
      <source>The alarm for one episode has not been answered.</source>
      <translation>エピソード 1 件のアラームがまだ確認されていません。</translation>
    </message>
    <message>
      <source>The alarm for one episode was never answered.</source>
      <translation>エピソード 1 件のアラームは確認されないままでした。</translation>
    </message>
    <message>
      <source>The alarm rule held back one episode.</source>
      <translation>エピソード 1 件は、アラームのルールにより鳴らしませんでした。</translation>
    </message>
    <message>
      <source>The alarm rule held back {count} episodes.</source>
      <translation>エピソード {count} 件は、アラームのルールにより鳴らしませんでした。</translation>
    </message>
    <message>
      <source>The alarm rule kept it silent</source>
      <translation>アラームのルールにより鳴らしませんでした</translation>
    </message>
    <message>
      <source>The alarm rule of {name} cannot be read, so every squeeze sounds. Set it again on the People page.</source>
      <translation>{name} さんのアラームのルールを読み込めないため、閉眼のたびに鳴ります。「人」のページで設定し直してください。</translation>
    </message>
    <message>
      <source>The alarm sounded because eyesign could not see: {when}.</source>
      <translation>観察できなかったためアラームが鳴りました：{when}。</translation>
    </message>
    <message>
      <source>The alarm sounded {count} times because eyesign could not see. Longest: {when}.</source>
      <translation>観察できなかったためアラームが{count}回鳴りました。長かったもの：{when}。</translation>
    </message>
    <message>
      <source>The alarm was not answered</source>
      <translation>アラームは確認されていません</translation>
    </message>
    <message>
      <source>The alarms for {count} episodes have not been answered.</source>
      <translation>エピソード {count} 件のアラームがまだ確認されていません。</translation>
    </message>
    <message>
      <source>The alarms for {count} episodes were never answered.</source>
      <translation>エピソード {count} 件のアラームは確認されないままでした。</translation>
    </message>
    <message>
      <source>The analysis failed</source>
      <translation>解析に失敗しました</translation>
    </message>
    <message>
      <source>The backup was restored. What it replaced is kept as {path}</source>
      <translation>バックアップを復元しました。以前の内容は {path} に残しています</translation>
    </message>
    <message>
      <source>The battery is down to {percent}%. Plug the computer in.</source>
      <translation>バッテリーの残りが {percent}% です。電源につないでください。</translation>
    </message>
    <message>
      <source>The browser refused to play the sound. Tap to try again.</source>
      <translation>ブラウザーが音の再生を拒否しました。タップしてもう一度試してください。</translation>
    </message>
    <message>
      <source>The camera is well placed.</source>
      <translation>カメラの位置は良好です。</translation>
    </message>
    <message>
      <source>The camera's picture will appear here.</source>
      <translation>ここにカメラの映像が表示されます。</translation>
    </message>
    <message>
      <source>The clock time of one video is doubtful, so it may be from another time.</source>
      <translation>動画 1 本は撮影時刻が不確かで、別の時間のものかもしれません。</translation>
    </message>
    <message>
      <source>The clock times of {count} videos are doubtful, so they may be from another time.</source>
      <translation>動画 {count} 本は撮影時刻が不確かで、別の時間のものかもしれません。</translation>
    </message>
    <message>
      <source>The clocks changed then</source>
      <translation>夏時間の切り替え時刻です</translation>
    </message>
    <message>
      <source>The clocks went forward that night, and skipped this time.</source>
      <translation>その夜は時計が進められたため、この時刻はありません。</translation>
    </message>
    <message>
      <source>The computer cannot keep up</source>
      <translation>コンピューターの処理が追いつきません</translation>
    </message>
    <message>
      <source>The computer did not answer. Try again: nothing will be done twice.</source>
      <translation>コンピューターから応答がありません。もう一度お試しください。二重に記録されることはありません。</translation>
    </message>
    <message>
      <source>The computer is busy, so the overlay is off for now. Detection comes first.</source>
      <translation>コンピューターが混んでいるため、検出を優先して重ね表示を止めています。</translation>
    </message>
    <message>
      <source>The computer is plugged in. Leave its lid open.</source>
      <translation>パソコンは電源につながっています。ふたは開けたままにしてください。</translation>
    </message>
    <message>
      <source>The computer was asleep</source>
      <translation>コンピューターがスリープしていました</translation>
    </message>
    <message>
      <source>The computer was asleep, so nothing was watched for a while.</source>
      <translation>コンピューターがスリープしていたため、しばらく見守れていませんでした。</translation>
    </message>
    <message>
      <source>The computer's</source>
      <translation>コンピューターと同じ</translation>
    </message>
    <message>
      <source>The day on which the night starts</source>
      <translation>夜が始まる日</translation>
    </message>
    <message>
      <source>The detector's set-up was not the same throughout. That alone can change the rate.</source>
      <translation>検出器やその設定が途中で変わっています。それだけで頻度が変わることがあります。</translation>
    </message>
    <message>
      <source>The episode came within 30 min after “{care}”.</source>
      <translation>エピソードは「{care}」の後 30 分以内でした。</translation>
    </message>
    <message>
      <source>The eyes are covered</source>
      <translation>目が覆われています</translation>
    </message>
    <message>
      <source>The eyes are open and have not moved</source>
      <translation>目が開いたまま動いていません</translation>
    </message>
    <message>
      <source>The eyes in this episode</source>
      <translation>このエピソードの目</translation>
    </message>
    <message>
      <source>The eyes just before and during an episode</source>
      <translation>エピソードの直前と最中の目</translation>
    </message>
    <message>
      <source>The eyes were not seen in {unseen} of {count} episodes, which teach nothing.</source>
      <translation>{count} 件のうち {unseen} 件は目が映っていなかったため、学習に使えません。</translation>
    </message>
    <message>
      <source>The face was seen for only {seen} of the last {seconds} s.</source>
      <translation>直前の {seconds} 秒のうち、顔が見えていたのは {seen} 秒だけです。</translation>
    </message>
    <message>
      <source>The file states no frame rate, so {fps} a second was assumed. Set it if you know.</source>
      <translation>ファイルにフレームレートの記録がないため、毎秒 {fps} コマとみなしました。分かれば設定してください。</translation>
    </message>
    <message>
      <source>The file's times disagree</source>
      <translation>日時の情報が食い違っています</translation>
    </message>
    <message>
      <source>The first half with the second</source>
      <translation>前半と後半</translation>
    </message>
    <message>
      <source>The first one starts at</source>
      <translation>最初の録画の開始時刻</translation>
    </message>
    <message>
      <source>The first period must end before the second begins. Check the four days.</source>
      <translation>前の期間は、後の期間が始まる前に終わる必要があります。4つの日付を確認してください。</translation>
    </message>
    <message>
      <source>The frame rate is not known</source>
      <translation>フレームレートが不明です</translation>
    </message>
    <message>
      <source>The handover was sent to the printer.</source>
      <translation>申し送りをプリンターに送りました。</translation>
    </message>
    <message>
      <source>The heartbeat address did not answer.</source>
      <translation>死活監視のアドレスから応答がありません。</translation>
    </message>
    <message>
      <source>The journal cannot be read, so {name} is watched with the usual eyes and sensitivity, and without teaching.</source>
      <translation>記録を読み込めないため、{name} は標準の目の設定と感度で、学習内容なしに見守っています。</translation>
    </message>
    <message>
      <source>The journal is damaged, and could not be set aside. Close any other program that has it open, and start eyesign again.</source>
      <translation>記録ファイルが壊れていますが、退避できませんでした。開いている他のプログラムを閉じて、eyesign を起動し直してください。</translation>
    </message>
    <message>
      <source>The journal lost entries while eyesign was watching. Alerts, verdicts and notes from {time} and before may be missing.</source>
      <translation>見守り中に記録の一部が失われました。{time} 以前のアラート、判定、メモが欠けている可能性があります。</translation>
    </message>
    <message>
      <source>The journal was deleted or replaced. Logging goes on.</source>
      <translation>記録ファイルが削除されたか、置き換えられました。記録は続けます。</translation>
    </message>
    <message>
      <source>The language changes the next time that eyesign starts.</source>
      <translation>言語は次に eyesign を起動したときに変わります。</translation>
    </message>
    <message>
      <source>The last seconds</source>
      <translation>直前の様子</translation>
    </message>
    <message>
      <source>The log of this time was damaged</source>
      <translation>この時間の記録は破損していました</translation>
    </message>
    <message>
      <source>The log shows it beside the alarms that you answer.</source>
      <translation>確認したアラームと一緒に、この名前が記録されます。</translation>
    </message>
    <message>
      <source>The log, settings and clips are kept in {path}</source>
      <translation>記録、設定、クリップの保存先: {path}</translation>
    </message>
    <message>
      <source>The mark was taken back.</source>
      <translation>印を取り消しました。</translation>
    </message>
    <message>
      <source>The name is shown here, on phones and in exports, and is sent in messages to other rooms. Leave the person's name out of it.</source>
      <translation>この名前は画面、スマートフォン、書き出しに表示され、ほかの部屋への通知でも送られます。見守る人の名前は入れないでください。</translation>
    </message>
    <message>
      <source>The name keeps their log apart from other people's. A nickname will do.</source>
      <translation>名前を付けると、ほかの人と記録を分けられます。呼び名でかまいません。</translation>
    </message>
    <message>
      <source>The night beginning</source>
      <translation>夜が始まる日</translation>
    </message>
    <message>
      <source>The night begins</source>
      <translation>夜間の開始時刻</translation>
    </message>
    <message>
      <source>The night ends</source>
      <translation>夜間の終了時刻</translation>
    </message>
    <message>
      <source>The night ends at</source>
      <translation>夜の終了時刻</translation>
    </message>
    <message>
      <source>The night is over: {night}</source>
      <translation>夜が終わりました: {night}</translation>
    </message>
    <message>
      <source>The night must end at another time than it begins.</source>
      <translation>夜間の終了時刻は、開始時刻と別にしてください。</translation>
    </message>
    <message>
      <source>The night starts at</source>
      <translation>夜の開始時刻</translation>
    </message>
    <message>
      <source>The nights chosen under “Did it help?”</source>
      <translation>「効果はあった？」で選んだ夜</translation>
    </message>
    <message>
      <source>The odd one out: {place} is marked as false, but it looks like the real ones.</source>
      <translation>仲間外れ: {place} は「誤り」ですが、本物と似ています。</translation>
    </message>
    <message>
      <source>The odd one out: {place} is marked as real, but it does not look like the other real ones.</source>
      <translation>仲間外れ: {place} は「本物」ですが、ほかの本物と似ていません。</translation>
    </message>
    <message>
      <source>The old file is kept as {path}</source>
      <translation>古いファイルは {path} に残しています</translation>
    </message>
    <message>
      <source>The periods were observed at different times of day.</source>
      <translation>観察した時間帯が期間によって違います。</translation>
    </message>
    <message>
      <source>The phone must be on this computer's network: not on guest Wi-Fi or a VPN.</source>
      <translation>スマートフォンはこのコンピューターと同じネットワークにつないでください。ゲスト用 Wi-Fi や VPN では届きません。</translation>
    </message>
    <message>
      <source>The picture is black</source>
      <translation>映像が真っ暗です</translation>
    </message>
    <message>
      <source>The picture is frozen</source>
      <translation>映像が止まっています</translation>
    </message>
    <message>
      <source>The present rule gives {alarms}.</source>
      <translation>現在のルールでは{alarms}です。</translation>
    </message>
    <message>
      <source>The preview runs {length} of their video, which takes a while.</source>
      <translation>プレビューでは {length} の動画を試すため、時間がかかります。</translation>
    </message>
    <message>
      <source>The printer did not take the page.</source>
      <translation>プリンターがページを受け付けませんでした。</translation>
    </message>
    <message>
      <source>The rate after was {change}.</source>
      <translation>後の期間の頻度は「{change}」でした。</translation>
    </message>
    <message>
      <source>The rule detector cannot compare moments.</source>
      <translation>ルール検出器では場面を比べられません。</translation>
    </message>
    <message>
      <source>The saved rule cannot be read, so every squeeze sounds.</source>
      <translation>保存されたルールを読み込めないため、閉眼のたびに鳴ります。</translation>
    </message>
    <message>
      <source>The sensitivity was not the same throughout. That alone can change the rate.</source>
      <translation>感度が途中で変わっています。それだけで頻度が変わることがあります。</translation>
    </message>
    <message>
      <source>The sound is muted on {device}. Turn it up.</source>
      <translation>{device} の音がミュートです。音量を上げてください。</translation>
    </message>
    <message>
      <source>The test alarm is on. Answer it under “Ready for tonight?”</source>
      <translation>テストアラームの実行中です。「今夜の準備は？」で答えてください。</translation>
    </message>
    <message>
      <source>The test has stopped. This alarm is a real one.</source>
      <translation>テストを中止しました。このアラームは本物です。</translation>
    </message>
    <message>
      <source>The time is from the camera's stamp in the file.</source>
      <translation>時刻はカメラがファイルに記録した日時です。</translation>
    </message>
    <message>
      <source>The time is from the file's date.</source>
      <translation>時刻はファイルの更新日時によります。</translation>
    </message>
    <message>
      <source>The time is from the file's name.</source>
      <translation>時刻はファイル名から読み取りました。</translation>
    </message>
    <message>
      <source>The time is from the recorder's clock in the video.</source>
      <translation>時刻は動画内のレコーダーの時計によります。</translation>
    </message>
    <message>
      <source>The time is where the chapter before ends.</source>
      <translation>時刻は前のチャプターの終わりに合わせています。</translation>
    </message>
    <message>
      <source>The time may be a number</source>
      <translation>時刻は連番かもしれません</translation>
    </message>
    <message>
      <source>The time was set by you.</source>
      <translation>時刻は手動で設定されました。</translation>
    </message>
    <message>
      <source>The time zone is not known</source>
      <translation>タイムゾーンが不明です</translation>
    </message>
    <message>
      <source>The trial has stopped. This alarm is treated as a real one.</source>
      <translation>試しを中止しました。このアラームは本物として扱います。</translation>
    </message>
    <message>
      <source>The user key and the token each have 30 letters and digits.</source>
      <translation>ユーザーキーとトークンは、それぞれ 30 文字の英数字です。</translation>
    </message>
    <message>
      <source>The video arrives late</source>
      <translation>映像が遅れて届いています</translation>
    </message>
    <message>
      <source>The video cannot be played</source>
      <translation>動画を再生できません</translation>
    </message>
    <message>
      <source>The video has ended. Its alarm waits to be acknowledged on a phone.</source>
      <translation>動画が終わりました。アラームはスマートフォンでの確認を待っています。</translation>
    </message>
    <message>
      <source>The video is damaged</source>
      <translation>動画が壊れています</translation>
    </message>
    <message>
      <source>The video is not there. If it was moved, open it again from its new place.</source>
      <translation>動画が見つかりません。移動した場合は、新しい場所から開き直してください。</translation>
    </message>
    <message>
      <source>The whole log</source>
      <translation>すべての記録</translation>
    </message>
    <message>
      <source>Their left eye only</source>
      <translation>本人の左目だけ</translation>
    </message>
    <message>
      <source>Their right eye only</source>
      <translation>本人の右目だけ</translation>
    </message>
    <message>
      <source>There are no care notes on these days.</source>
      <translation>この期間にケアのメモはありません。</translation>
    </message>
    <message>
      <source>There are no verdicts yet to check this against.</source>
      <translation>照らし合わせる判定がまだありません。</translation>
    </message>
    <message>
      <source>There is no example yet. Press “That was the sign” while watching, or confirm or add an episode in Review.</source>
      <translation>まだ例がありません。見守り中に「今のがサイン」を押すか、「見直し」でエピソードを確認または追加してください。</translation>
    </message>
    <message>
      <source>There is no loudspeaker, so alerts will be silent.</source>
      <translation>スピーカーがないため、通知の音は鳴りません。</translation>
    </message>
    <message>
      <source>There is no video in that folder.</source>
      <translation>そのフォルダーに動画はありません。</translation>
    </message>
    <message>
      <source>There is nothing more to do. Good night.</source>
      <translation>ほかにすることはありません。おやすみなさい。</translation>
    </message>
    <message>
      <source>There is too little to learn from. Add at least {signs} episodes that eyesign missed, or mark at least {count} episodes as real or false.</source>
      <translation>学習に使える例が足りません。見逃されたエピソードを {signs} 件以上追加するか、{count} 件以上を「本物」か「誤り」に判定してください。</translation>
    </message>
    <message>
      <source>There were too many tries. Wait a minute, and reload this page.</source>
      <translation>試行回数が多すぎます。1分待ってから再読み込みしてください。</translation>
    </message>
    <message>
      <source>These are not in the journal yet, and are stored at the next start:</source>
      <translation>次の内容はまだ記録されていません。次回の起動時に保存されます:</translation>
    </message>
    <message>
      <source>These could not be deleted, and may be open in another program: {paths}</source>
      <translation>次のものは削除できませんでした。ほかのプログラムで開いている可能性があります: {paths}</translation>
    </message>
    <message>
      <source>These could not be stored, and will be lost:</source>
      <translation>次の内容は保存できず、失われます:</translation>
    </message>
    <message>
      <source>These figures are of whole days, from midnight to midnight. The comparison below is of nights, so its totals are not the same.</source>
      <translation>上の数字は、0時から24時までの1日単位で数えています。下の比較は夜ごとに数えるため、合計は一致しません。</translation>
    </message>
    <message>
      <source>These nights cannot be compared</source>
      <translation>この期間は比べられません</translation>
    </message>
    <message>
      <source>They are being analysed. Search again once Review has them.</source>
      <translation>解析しています。「見直し」で解析が終わってから、もう一度探してください。</translation>
    </message>
    <message>
      <source>They are being analysed. The Review page shows how far.</source>
      <translation>解析しています。進み具合は「見直し」ページで確認できます。</translation>
    </message>
    <message>
      <source>This backup was made on {time}. Replace the log, settings and clips with it? What was logged since then will no longer be shown.</source>
      <translation>このバックアップは {time} に作成されました。記録・設定・クリップをこの内容に置き換えますか？ それ以降の記録は表示されなくなります。</translation>
    </message>
    <message>
      <source>This bed is no longer watched.</source>
      <translation>このベッドはもう見守っていません。</translation>
    </message>
    <message>
      <source>This browser will stop trusting eyesign at about {time}, and be cut off.</source>
      <translation>このブラウザーは{time}ごろにeyesignを信頼しなくなり、接続が切れます。</translation>
    </message>
    <message>
      <source>This cannot be learned yet: silencing these false alerts could silence real squeezes too. Mark at least two real squeezes as real, so that eyesign can tell them apart.</source>
      <translation>まだ学習できません。これらの誤った通知を止めると、本物の閉眼も通知されなくなるおそれがあります。見分けられるように、本物の閉眼を2件以上「本物」と判定してください。</translation>
    </message>
    <message>
      <source>This cannot be learned yet: there is no unmarked video of this person with their eyes open, to tell the sign from. Add a video in which they are calm and awake, or mark only the moments of the sign.</source>
      <translation>まだ学習できません。サインと比べるための、この人が目を開けている判定のない動画がありません。起きていて落ち着いている動画を追加するか、サインの瞬間だけに印を付けてください。</translation>
    </message>
    <message>
      <source>This cannot be learned: even taught, eyesign would alert on none of the confirmed episodes. Check on the Review page that the eyes were seen in them, and that each lasts at least half a second.</source>
      <translation>学習できません。学習させても、本物のエピソードを 1 件も通知しません。「見直し」ページで、目が写っていることと、それぞれ 0.5 秒以上続いていることを確かめてください。</translation>
    </message>
    <message>
      <source>This cannot be learned: in the examples, the eyes and brows look as they usually do. eyesign sees nothing else, so it cannot learn a sign of the mouth, hands or voice. If the sign is in the eyes or brows, move each episode's edges to where it shows.</source>
      <translation>学習できません。例の目と眉は、ふだんと変わりません。eyesign は目と眉しか見ないため、口・手・声のサインは学習できません。サインが目や眉に出る場合は、各エピソードの始まりと終わりをそこに合わせてください。</translation>
    </message>
    <message>
      <source>This cannot be learned: the examples cannot be told from this person's blinks, so it would alert all day. Keep only the examples in which the sign is held longer or harder than a blink.</source>
      <translation>学習できません。例をこの人のまばたきと区別できないため、一日中通知してしまいます。まばたきより長い、または強い例だけを残してください。</translation>
    </message>
    <message>
      <source>This cannot be learned: the examples do not look like each other. Add more of the same sign, and mark the doubtful ones as unsure.</source>
      <translation>学習できません。例どうしが似ていません。同じサインの例を増やし、迷うものは「不明」にしてください。</translation>
    </message>
    <message>
      <source>This cannot be learned: the examples look like this person's relaxed sleep, so it would alert while they sleep. Check that no real episode shows eyes that are only shut, and move each one's edges to where the face is tense.</source>
      <translation>学習できません。例がこの人の穏やかな寝顔と似ているため、眠っているときにも通知してしまいます。目を閉じているだけのものが「本物」に入っていないか確かめ、始まりと終わりを顔に力が入っているところに合わせてください。</translation>
    </message>
    <message>
      <source>This cannot be used, because episodes that you confirmed would stop ringing. Look again at the real and the false ones, and mark the doubtful ones as unsure.</source>
      <translation>確認済みのエピソードが鳴らなくなるため、使用できません。「本物」と「誤り」を見直し、迷うものは「不明」にしてください。</translation>
    </message>
    <message>
      <source>This cannot be used, because it would make more mistakes than now. Look again at real and false episodes that look alike, and mark the doubtful ones as unsure.</source>
      <translation>今より誤りが増えるため、使えません。よく似た「本物」と「誤り」を見直し、迷うものは「不明」にしてください。</translation>
    </message>
    <message>
      <source>This cannot show why. Illness, growth, other care or a moved camera can also change the rate, and a bad spell often eases by itself.</source>
      <translation>この比較から原因は分かりません。体調、成長、ほかのケア、カメラの位置でも頻度は変わり、悪い時期が自然に落ち着くこともよくあります。</translation>
    </message>
    <message>
      <source>This code has expired.</source>
      <translation>このコードは期限が切れました。</translation>
    </message>
    <message>
      <source>This computer does not trust the MQTT broker's certificate.</source>
      <translation>このコンピューターは MQTT ブローカーの証明書を信頼していません。</translation>
    </message>
    <message>
      <source>This computer's address has changed since {name} was paired. Pair that phone again, and remove its old entry.</source>
      <translation>{name} を登録したあとに、このコンピューターのアドレスが変わりました。登録し直して、古い登録を削除してください。</translation>
    </message>
    <message>
      <source>This computer's firewall must let port {port} in.</source>
      <translation>このコンピューターのファイアウォールで、ポート {port} の受信を許可してください。</translation>
    </message>
    <message>
      <source>This episode has been changed since, so nothing was undone.</source>
      <translation>このエピソードはその後に変更されたため、元に戻しませんでした。</translation>
    </message>
    <message>
      <source>This episode is not in the journal.</source>
      <translation>このエピソードは記録にありません。</translation>
    </message>
    <message>
      <source>This is a test.</source>
      <translation>これはテストです。</translation>
    </message>
    <message>
      <source>This is a test. What did you hear?</source>
      <translation>これはテストです。何が聞こえましたか？</translation>
    </message>
    <message>
      <source>This is how a night went, and how much of it could be seen. Look at each episode and press Real (R) or False (F). False ones no longer count. Write what the next carer should know in the handover note.</source>
      <translation>一晩の様子と、観察できた時間です。エピソードを一つずつ見て「本物」(R) か「誤り」(F) を押してください。誤りは回数に含まれません。次の担当者に伝えることは申し送りメモに書きます。</translation>
    </message>
    <message>
      <source>This link is incomplete, has been used, or is over ten minutes old.</source>
      <translation>このリンクは途中で切れているか、使用済みか、発行から10分を過ぎています。</translation>
    </message>
    <message>
      <source>This mark can no longer be changed here. Use Review on the computer.</source>
      <translation>この印は、ここではもう変更できません。コンピューターの「見直し」を使ってください。</translation>
    </message>
    <message>
      <source>This night cannot be read. {cause}</source>
      <translation>この夜の記録を読み込めません。{cause}</translation>
    </message>
    <message>
      <source>This night has not begun.</source>
      <translation>この夜はまだ始まっていません。</translation>
    </message>
    <message>
      <source>This page cannot keep the screen on. Turn off the phone's auto-lock.</source>
      <translation>このページでは画面をつけたままにできません。自動ロックをオフにしてください。</translation>
    </message>
    <message>
      <source>This phone</source>
      <translation>この端末</translation>
    </message>
    <message>
      <source>This phone cannot ring</source>
      <translation>この端末は鳴りません</translation>
    </message>
    <message>
      <source>This phone is not paired</source>
      <translation>この端末は登録されていません</translation>
    </message>
    <message>
      <source>This phone is not ready</source>
      <translation>この端末の準備ができていません</translation>
    </message>
    <message>
      <source>This phone will show the beds and ring for their alarms.</source>
      <translation>この端末でベッドの様子を表示し、アラームを鳴らします。</translation>
    </message>
    <message>
      <source>This phone's name</source>
      <translation>この端末の名前</translation>
    </message>
    <message>
      <source>This rule</source>
      <translation>このルール</translation>
    </message>
    <message>
      <source>This rule is in use.</source>
      <translation>このルールを使用中です。</translation>
    </message>
    <message>
      <source>This sensitivity is in use.</source>
      <translation>この感度を使っています。</translation>
    </message>
    <message>
      <source>This shows one person over days and weeks, for each hour that could be seen. Save a report here to show a doctor.</source>
      <translation>一人の日ごと・週ごとの様子を、観察できた 1 時間あたりで示します。医師に見せるレポートもここで保存できます。</translation>
    </message>
    <message>
      <source>Tick only what would have woken you.</source>
      <translation>寝ていても起きられたものだけに印を付けてください。</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>時刻</translation>
    </message>
    <message>
      <source>Time of the change</source>
      <translation>変更した時刻</translation>
    </message>
    <message>
      <source>Time-lapse</source>
      <translation>タイムラプス</translation>
    </message>
    <message>
      <source>Timeline</source>
      <translation>タイムライン</translation>
    </message>
    <message>
      <source>To suit the face</source>
      <translation>顔の大きさに合わせる</translation>
    </message>
    <message>
      <source>Token</source>
      <translation>トークン</translation>
    </message>
    <message>
      <source>Tonight</source>
      <translation>今夜</translation>
    </message>
    <message>
      <source>Too dark, bright or blurred, or the face is too small</source>
      <translation>暗すぎる、明るすぎる、ぼやけている、または顔が小さすぎます</translation>
    </message>
    <message>
      <source>Too few frames a second</source>
      <translation>1秒あたりのコマ数が少なすぎます</translation>
    </message>
    <message>
      <source>Too little observed</source>
      <translation>観察時間が不足</translation>
    </message>
    <message>
      <source>Too little to tell</source>
      <translation>判断するにはデータが足りません</translation>
    </message>
    <message>
      <source>Too little was observed to tell whether that is usual.</source>
      <translation>観察できた時間が短く、ふだんどおりかは判断できません。</translation>
    </message>
    <message>
      <source>Topic</source>
      <translation>トピック</translation>
    </message>
    <message>
      <source>Tried on each episode without having been taught that one, it {effect}. That is the better guide to new nights.</source>
      <translation>各エピソードを学習から外して試すと、{effect}。これからの夜については、こちらがよい目安です。</translation>
    </message>
    <message>
      <source>Trust the new certificate</source>
      <translation>新しい証明書を信頼する</translation>
    </message>
    <message>
      <source>Try a squeeze</source>
      <translation>目をぎゅっと閉じて試す</translation>
    </message>
    <message>
      <source>Try another address</source>
      <translation>別のアドレスを試す</translation>
    </message>
    <message>
      <source>Try the test alarm from where you sleep.</source>
      <translation>寝る場所でテストアラームを試してください。</translation>
    </message>
    <message>
      <source>Turn sound back on</source>
      <translation>音を戻す</translation>
    </message>
    <message>
      <source>Turn sound on</source>
      <translation>音をオンにする</translation>
    </message>
    <message>
      <source>Turn the volume up, leave silent mode and unplug headphones.</source>
      <translation>音量を上げ、マナーモードを解除し、イヤホンを外してください。</translation>
    </message>
    <message>
      <source>Turning</source>
      <translation>体位変換</translation>
    </message>
    <message>
      <source>Two periods compared</source>
      <translation>2つの期間の比較</translation>
    </message>
    <message>
      <source>Type a note, then Enter</source>
      <translation>メモを入力して Enter</translation>
    </message>
    <message>
      <source>Type an Apprise address, such as one for Gotify, Bark, Telegram or e-mail.</source>
      <translation>Gotify、Bark、Telegram、メールなどの Apprise アドレスを入力してください。</translation>
    </message>
    <message>
      <source>Type the camera's user name and password, and press Connect.</source>
      <translation>カメラのユーザー名とパスワードを入力して、「接続」を押してください。</translation>
    </message>
    <message>
      <source>Type the password again…</source>
      <translation>パスワードを入力し直す…</translation>
    </message>
    <message>
      <source>Type the server's address as your browser shows it.</source>
      <translation>ブラウザーに表示されるとおりにサーバーのアドレスを入力してください。</translation>
    </message>
    <message>
      <source>Type the words for each button, or empty a box. Earlier notes stay as they are.</source>
      <translation>ボタンの言葉を入力してください。空欄にするとボタンは消えます。これまでのメモは変わりません。</translation>
    </message>
    <message>
      <source>Type them and connect again. They may differ from those of the maker's app: look there for a camera account or an ONVIF user. A camera may lock itself after a few wrong tries, so eyesign does not try again by itself.</source>
      <translation>入力してから、もう一度接続してください。メーカーのアプリのログイン情報とは別のことがあります。アプリで「カメラのアカウント」や「ONVIF ユーザー」を探してください。何度か間違えるとカメラがロックされることがあるため、eyesign は自動では再試行しません。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>元に戻す</translation>
    </message>
    <message>
      <source>Unknown size</source>
      <translation>サイズ不明</translation>
    </message>
    <message>
      <source>Unobserved stretches of 10 s or more</source>
      <translation>10秒以上観察できなかった区間</translation>
    </message>
    <message>
      <source>Unobserved time</source>
      <translation>観察できなかった時間</translation>
    </message>
    <message>
      <source>Unobserved time is included, so that silence is not read as calm.</source>
      <translation>記録がないことを平穏と取り違えないよう、観察できなかった時間も含めます。</translation>
    </message>
    <message>
      <source>Unreviewed or unsure</source>
      <translation>未判定・不明</translation>
    </message>
    <message>
      <source>Unreviewed, per observed hour</source>
      <translation>未判定（観察1時間あたり）</translation>
    </message>
    <message>
      <source>Unsure</source>
      <translation>不明</translation>
    </message>
    <message>
      <source>Until {time}:</source>
      <translation>{time} まで:</translation>
    </message>
    <message>
      <source>Use a cable, or a smaller picture in the camera's settings</source>
      <translation>有線で接続するか、カメラの設定で映像を小さくしてください</translation>
    </message>
    <message>
      <source>Use the browser that you will keep open at night. If this is a scanner's own view, first choose to open it in Safari or Chrome.</source>
      <translation>夜に開いておくブラウザーを使ってください。コード読み取りアプリの画面で開いている場合は、先にSafariかChromeで開き直してください。</translation>
    </message>
    <message>
      <source>Use the usual four</source>
      <translation>標準の4つに戻す</translation>
    </message>
    <message>
      <source>Use this rule</source>
      <translation>このルールを使う</translation>
    </message>
    <message>
      <source>Use this sensitivity</source>
      <translation>この感度を使う</translation>
    </message>
    <message>
      <source>User key</source>
      <translation>ユーザーキー</translation>
    </message>
    <message>
      <source>User name</source>
      <translation>ユーザー名</translation>
    </message>
    <message>
      <source>Usual</source>
      <translation>標準</translation>
    </message>
    <message>
      <source>Verdict</source>
      <translation>判定</translation>
    </message>
    <message>
      <source>Video</source>
      <translation>映像</translation>
    </message>
    <message>
      <source>Video ended</source>
      <translation>動画が終わりました</translation>
    </message>
    <message>
      <source>Video file…</source>
      <translation>動画ファイル…</translation>
    </message>
    <message>
      <source>Videos</source>
      <translation>動画</translation>
    </message>
    <message>
      <source>Videos compared: {done} of {count}</source>
      <translation>比較した動画: {count} 本中 {done} 本</translation>
    </message>
    <message>
      <source>Videos that were analysed before the latest change: {count}. Verdicts are kept.</source>
      <translation>直近の変更より前に解析した動画: {count} 本。判定は残ります。</translation>
    </message>
    <message>
      <source>View</source>
      <translation>表示</translation>
    </message>
    <message>
      <source>Violet and a falling tone: eyesign cannot see, and will notice nothing until that is mended. The tile says why.</source>
      <translation>紫色と下がる音：eyesign が見えていません。直るまでは何も検出できません。理由はそのベッドの枠に表示されます。</translation>
    </message>
    <message>
      <source>Volume</source>
      <translation>音量</translation>
    </message>
    <message>
      <source>Was it real?</source>
      <translation>本物でしたか？</translation>
    </message>
    <message>
      <source>Watch</source>
      <translation>見守り</translation>
    </message>
    <message>
      <source>Watch this camera</source>
      <translation>このカメラで見守る</translation>
    </message>
    <message>
      <source>Watching</source>
      <translation>見守り中</translation>
    </message>
    <message>
      <source>Watching was paused</source>
      <translation>見守りを一時停止していました</translation>
    </message>
    <message>
      <source>Watching, alerts held back</source>
      <translation>見守り中（通知を控えています）</translation>
    </message>
    <message>
      <source>Week</source>
      <translation>1週間</translation>
    </message>
    <message>
      <source>Welcome to eyesign</source>
      <translation>eyesign へようこそ</translation>
    </message>
    <message>
      <source>What</source>
      <translation>範囲</translation>
    </message>
    <message>
      <source>What changed</source>
      <translation>変更の内容</translation>
    </message>
    <message>
      <source>What changed, such as a new medicine</source>
      <translation>変更の内容（新しい薬など）</translation>
    </message>
    <message>
      <source>What did you do?</source>
      <translation>何をしましたか？</translation>
    </message>
    <message>
      <source>What eyesign was taught was not the same throughout. That alone can change the rate.</source>
      <translation>学習の内容が途中で変わっています。それだけで頻度が変わることがあります。</translation>
    </message>
    <message>
      <source>What is this bed called?</source>
      <translation>このベッドの名前は？</translation>
    </message>
    <message>
      <source>What it said before</source>
      <translation>変更前の内容</translation>
    </message>
    <message>
      <source>What should the next person know?</source>
      <translation>次の方に伝えたいことは？</translation>
    </message>
    <message>
      <source>What was left out to fit one page is in eyesign, under Last night.</source>
      <translation>1ページに収めるために省いた内容は、eyesign の「昨夜」で見られます。</translation>
    </message>
    <message>
      <source>What was taught for {name} cannot be read, so the usual detector is watching. Teach again on the People page.</source>
      <translation>{name} について教えた内容を読み込めないため、標準の検出器で見守っています。人のページでもう一度教えてください。</translation>
    </message>
    <message>
      <source>What was taught is in use.</source>
      <translation>教えた内容を使用中です。</translation>
    </message>
    <message>
      <source>What would you like to watch?</source>
      <translation>何を見守りますか？</translation>
    </message>
    <message>
      <source>What you heard in the last test is now off or quieter. Test again.</source>
      <translation>前回のテストで聞こえたものが、今はオフか音が小さくなっています。もう一度テストしてください。</translation>
    </message>
    <message>
      <source>What {name} was taught has been learned again from their verdicts.</source>
      <translation>{name} さんについて教えた内容を、判定から学習し直しました。</translation>
    </message>
    <message>
      <source>Which face?</source>
      <translation>どの顔ですか？</translation>
    </message>
    <message>
      <source>Who is being watched?</source>
      <translation>見守るのはどなたですか？</translation>
    </message>
    <message>
      <source>Who is on duty? Answers and notes carry the name.</source>
      <translation>担当者は誰ですか？応答とメモにこの名前が付きます。</translation>
    </message>
    <message>
      <source>Whole period</source>
      <translation>期間全体</translation>
    </message>
    <message>
      <source>Will you be in another room? A phone can ring there too.</source>
      <translation>別の部屋で過ごしますか？スマートフォンでも鳴らせます。</translation>
    </message>
    <message>
      <source>Windows may restart tonight for an update. Restart it before bedtime.</source>
      <translation>今夜、更新のために Windows が再起動するおそれがあります。就寝前に再起動してください。</translation>
    </message>
    <message>
      <source>With this change, eyesign {effect}, and adds 1 alert in {length} of other video.</source>
      <translation>この変更で、eyesign は{effect}。ほかの映像 {length} では通知が 1 件増えます。</translation>
    </message>
    <message>
      <source>With this change, eyesign {effect}, and adds {count} alerts in {length} of other video.</source>
      <translation>この変更で、eyesign は{effect}。ほかの映像 {length} では通知が {count} 件増えます。</translation>
    </message>
    <message>
      <source>With this change, eyesign {effect}.</source>
      <translation>この変更で、eyesign は{effect}。</translation>
    </message>
    <message>
      <source>Without it, eyesign {effect}.</source>
      <translation>変更しない場合、eyesign は{effect}。</translation>
    </message>
    <message>
      <source>Without {signs}, which eyesign did not know on every night, that leaves {count}.</source>
      <translation>eyesign が知らなかった夜のある{signs}を除くと {count} 回です。</translation>
    </message>
    <message>
      <source>Would ring</source>
      <translation>鳴るもの</translation>
    </message>
    <message>
      <source>Would stay quiet</source>
      <translation>鳴らないもの</translation>
    </message>
    <message>
      <source>Written for other hours: {text}</source>
      <translation>別の時間帯の申し送り：{text}</translation>
    </message>
    <message>
      <source>Y: yes    N: no    Arrows: move    Ctrl+Z: undo</source>
      <translation>Y: はい    N: いいえ    矢印: 移動    Ctrl+Z: 元に戻す</translation>
    </message>
    <message>
      <source>Year</source>
      <translation>1年</translation>
    </message>
    <message>
      <source>Yellow and a rising tone: eyesign saw the sign. Press I'm coming, or Space. Then say whether it was real (R or F) and what you did. Later, or Esc, leaves both in tonight's list.</source>
      <translation>黄色と上がる音：サインを検出しました。「今行きます」かスペースを押してください。続けて、本物だったか（R か F）と、何をしたかを答えます。「あとで」か Esc を押すと、今夜の一覧から後で答えられます。</translation>
    </message>
    <message>
      <source>Yes</source>
      <translation>はい</translation>
    </message>
    <message>
      <source>Yes: {yes} · No: {no}. Teach from them on the People page.</source>
      <translation>はい: {yes} · いいえ: {no}。「人」のページで学習させられます。</translation>
    </message>
    <message>
      <source>You can add up to seven more later.</source>
      <translation>あとで 7 台まで追加できます。</translation>
    </message>
    <message>
      <source>You did not hear the test. Turn it up or add a phone, and test again.</source>
      <translation>テストが聞こえませんでした。音量を上げるかスマートフォンを追加して、もう一度テストしてください。</translation>
    </message>
    <message>
      <source>You did not hear {names}. Turn it up or add a phone, and test the alarm again.</source>
      <translation>{names}の音は聞こえませんでした。音量を上げるかスマートフォンを追加して、もう一度アラームをテストしてください。</translation>
    </message>
    <message>
      <source>You heard the test alarm on {names}.</source>
      <translation>テストアラームは {names} で聞こえました。</translation>
    </message>
    <message>
      <source>You marked it as real.</source>
      <translation>その閉眼は「本物」と判定されています。</translation>
    </message>
    <message>
      <source>You marked {count} of them as real.</source>
      <translation>そのうち {count} 回は「本物」と判定されています。</translation>
    </message>
    <message>
      <source>Your answer covers the whole alarm of {time}, on every camera.</source>
      <translation>この回答は、{time} のアラーム全体（すべてのカメラ）に適用されます。</translation>
    </message>
    <message>
      <source>Your answer covers the whole alarm, on every camera.</source>
      <translation>回答は、このアラーム全体（すべてのカメラ）に適用されます。</translation>
    </message>
    <message>
      <source>Your data</source>
      <translation>データ</translation>
    </message>
    <message>
      <source>an IP address is four numbers up to 255 with dots between, such as 192.168.1.20</source>
      <translation>IP アドレスは、192.168.1.20 のように 255 までの数字 4 つをドットで区切ったものです</translation>
    </message>
    <message>
      <source>at {time}</source>
      <translation>{time}</translation>
    </message>
    <message>
      <source>being watched</source>
      <translation>見守り中</translation>
    </message>
    <message>
      <source>camera {number}</source>
      <translation>カメラ {number}</translation>
    </message>
    <message>
      <source>ddd d MMM</source>
      <translation>M/d (ddd)</translation>
    </message>
    <message>
      <source>eyesign already has this camera open</source>
      <translation>このカメラは eyesign がすでに使用しています</translation>
    </message>
    <message>
      <source>eyesign cannot keep this computer awake. Turn off its sleep timer.</source>
      <translation>eyesign はスリープを防げません。自動スリープをオフにしてください。</translation>
    </message>
    <message>
      <source>eyesign has stopped working</source>
      <translation>eyesign が動作を停止しました</translation>
    </message>
    <message>
      <source>eyesign has stopped working and is not watching.</source>
      <translation>eyesign が動作を停止し、見守っていません。</translation>
    </message>
    <message>
      <source>eyesign has stopped working. Go and look, and start it again.</source>
      <translation>eyesignが動作を停止しました。様子を見に行き、起動し直してください。</translation>
    </message>
    <message>
      <source>eyesign is watching. Once it is closed, there will be no alerts.</source>
      <translation>eyesign は見守り中です。閉じると通知されなくなります。</translation>
    </message>
    <message>
      <source>eyesign learns this person's own sign from the episodes that you mark as real or false, or add, on the Review page.</source>
      <translation>「見直し」のページで「本物」「誤り」と判定したエピソードや追加したエピソードから、この人のサインを学習します。</translation>
    </message>
    <message>
      <source>eyesign saw it. The alarm sounds until you answer it.</source>
      <translation>検出しました。アラームは応答するまで鳴ります。</translation>
    </message>
    <message>
      <source>eyesign stalled for a while, and may have missed something.</source>
      <translation>eyesign がしばらく止まっていたため、見逃しがあるかもしれません。</translation>
    </message>
    <message>
      <source>eyesign tells you when someone squeezes both eyes shut. It cannot tell why: you decide what the sign means. It can miss a squeeze and it can alert by mistake. It is an aid, not a medical device, and has not been tested on children with disabilities.</source>
      <translation>eyesign は、両目を強くつぶったことをお知らせします。その理由は分かりません。サインの意味はあなたが判断してください。見逃すことも、誤って通知することもあります。補助のための道具であって医療機器ではなく、障害のある子どもでの検証は行っていません。</translation>
    </message>
    <message>
      <source>eyesign was not running</source>
      <translation>eyesign が動いていませんでした</translation>
    </message>
    <message>
      <source>hours</source>
      <translation>時間</translation>
    </message>
    <message>
      <source>iPhone: install the downloaded profile in Settings. Then switch it on under General, About, Certificate Trust Settings.</source>
      <translation>iPhone：設定でダウンロード済みのプロファイルをインストールし、「一般」「情報」「証明書信頼設定」でオンにします。</translation>
    </message>
    <message>
      <source>it is a photo, not a video</source>
      <translation>動画ではなく写真です</translation>
    </message>
    <message>
      <source>it is neither there nor in the journal</source>
      <translation>その場所にも記録にもありません</translation>
    </message>
    <message>
      <source>it is not a video</source>
      <translation>動画ではありません</translation>
    </message>
    <message>
      <source>it is not a video, or its beginning is damaged</source>
      <translation>動画ではないか、先頭が壊れています</translation>
    </message>
    <message>
      <source>its video is in a format that eyesign cannot decode</source>
      <translation>eyesign が読めない形式の動画です</translation>
    </message>
    <message>
      <source>keeps {kept} of {confirmed} confirmed episodes</source>
      <translation>本物 {confirmed} 件のうち {kept} 件を残します</translation>
    </message>
    <message>
      <source>keeps {kept} of {confirmed} confirmed episodes and removes {removed} of {false} false ones</source>
      <translation>本物 {confirmed} 件のうち {kept} 件を残し、誤り {false} 件のうち {removed} 件を除きます</translation>
    </message>
    <message>
      <source>kept moments that the next searches will reach: {count}</source>
      <translation>次回以降に探す保存済みの場面: {count}</translation>
    </message>
    <message>
      <source>live recordings of which only alerts were kept: {count}</source>
      <translation>アラートの場面だけが残っている見守りの記録: {count}</translation>
    </message>
    <message>
      <source>longer than {number} s</source>
      <translation>{number} 秒を超える</translation>
    </message>
    <message>
      <source>longest {length}</source>
      <translation>最長 {length}</translation>
    </message>
    <message>
      <source>macOS has not allowed the camera: answer its question, or open System Settings, Privacy &amp; Security, Camera</source>
      <translation>macOS がカメラの使用を許可していません。確認に答えるか、「システム設定」の「プライバシーとセキュリティ」で「カメラ」を開いてください</translation>
    </message>
    <message>
      <source>minutes</source>
      <translation>分</translation>
    </message>
    <message>
      <source>no episode</source>
      <translation>エピソードなし</translation>
    </message>
    <message>
      <source>none of its pictures can be decoded: it is damaged or incomplete</source>
      <translation>どのコマも読めません。壊れているか不完全です</translation>
    </message>
    <message>
      <source>not finished</source>
      <translation>未完了</translation>
    </message>
    <message>
      <source>not read whole</source>
      <translation>一部読めず</translation>
    </message>
    <message>
      <source>nothing answers at this address. Check the number, and that the camera is switched on and on the same network as this computer</source>
      <translation>このアドレスからは応答がありません。番号が正しいか、カメラの電源が入っていて、このコンピューターと同じネットワークにつながっているかを確認してください</translation>
    </message>
    <message>
      <source>nothing observed</source>
      <translation>観察できず</translation>
    </message>
    <message>
      <source>outside these hours: {count}</source>
      <translation>この時間帯以外：{count}</translation>
    </message>
    <message>
      <source>removes {removed} of {false} false episodes</source>
      <translation>誤り {false} 件のうち {removed} 件を除きます</translation>
    </message>
    <message>
      <source>seconds</source>
      <translation>秒</translation>
    </message>
    <message>
      <source>something is at this address, but it does not answer to ONVIF. Many cameras are sold with ONVIF off: switch it on in the camera's own app. If the app shows an ONVIF port, add it to the address, as in 192.168.1.20:2020</source>
      <translation>このアドレスに機器はありますが、ONVIF に応答しません。多くのカメラは ONVIF がオフの状態で売られています。カメラのアプリでオンにしてください。アプリに ONVIF のポートが表示されている場合は、192.168.1.20:2020 のようにアドレスに付けてください</translation>
    </message>
    <message>
      <source>the address has no valid host or port</source>
      <translation>アドレスのホストまたはポートが正しくありません</translation>
    </message>
    <message>
      <source>the analysis stopped unexpectedly</source>
      <translation>解析が予期せず止まりました</translation>
    </message>
    <message>
      <source>the camera answers, but is busy or has a fault of its own</source>
      <translation>カメラは応答していますが、混み合っているか不具合があります</translation>
    </message>
    <message>
      <source>the camera asks for a user name and password</source>
      <translation>このカメラにはユーザー名とパスワードが必要です</translation>
    </message>
    <message>
      <source>the camera asks for an unknown kind of login: set it to Digest</source>
      <translation>カメラが未対応の認証方式を求めています。Digest に設定してください</translation>
    </message>
    <message>
      <source>the camera cannot be opened: it is unplugged, another program is using it, or eyesign is not allowed to</source>
      <translation>カメラを開けません。外れているか、ほかのプログラムが使用中か、eyesign に許可がありません</translation>
    </message>
    <message>
      <source>the camera cannot be reached (connection refused)</source>
      <translation>カメラに接続できません（接続が拒否されました）</translation>
    </message>
    <message>
      <source>the camera cannot be reached (no route to host)</source>
      <translation>カメラに接続できません（ネットワーク上に見つかりません）</translation>
    </message>
    <message>
      <source>the camera cannot be reached. If it is on, open eyesign by hand, and allow it in System Settings, Privacy &amp; Security, Local Network</source>
      <translation>カメラに接続できません。電源が入っている場合は、eyesign を手動で開き、システム設定の「プライバシーとセキュリティ」の「ローカルネットワーク」で許可してください</translation>
    </message>
    <message>
      <source>the camera did not list its streams. Type a stream's address from its manual instead</source>
      <translation>カメラからストリームの一覧を取得できませんでした。代わりに、カメラの説明書にあるストリームのアドレスを入力してください</translation>
    </message>
    <message>
      <source>the camera does not answer</source>
      <translation>カメラが応答しません</translation>
    </message>
    <message>
      <source>the camera has no stream at this address</source>
      <translation>このアドレスにストリームはありません</translation>
    </message>
    <message>
      <source>the camera is not plugged in</source>
      <translation>カメラが接続されていません</translation>
    </message>
    <message>
      <source>the camera refused the user name or password</source>
      <translation>ユーザー名かパスワードがカメラに拒否されました</translation>
    </message>
    <message>
      <source>the camera stopped sending pictures</source>
      <translation>カメラからの映像が止まりました</translation>
    </message>
    <message>
      <source>the camera's certificate has changed, so its password was not sent</source>
      <translation>カメラの証明書が変わったため、パスワードを送っていません</translation>
    </message>
    <message>
      <source>the camera's picture has stopped changing</source>
      <translation>カメラの映像が更新されなくなりました</translation>
    </message>
    <message>
      <source>the camera's picture stays damaged</source>
      <translation>カメラの映像が乱れたまま戻りません</translation>
    </message>
    <message>
      <source>the computer</source>
      <translation>コンピューター</translation>
    </message>
    <message>
      <source>the end of the handover note</source>
      <translation>申し送りメモの続き</translation>
    </message>
    <message>
      <source>the ends of long care notes</source>
      <translation>長いケアのメモの続き</translation>
    </message>
    <message>
      <source>the file is empty</source>
      <translation>ファイルが空です</translation>
    </message>
    <message>
      <source>the file is incomplete: recording or copying stopped before its index was written</source>
      <translation>ファイルが不完全です。索引が書かれる前に録画かコピーが止まりました</translation>
    </message>
    <message>
      <source>the list of episodes</source>
      <translation>エピソードの一覧</translation>
    </message>
    <message>
      <source>the port, after the colon, is a number up to 65535</source>
      <translation>コロンの後のポート番号は 65535 までの数字です</translation>
    </message>
    <message>
      <source>the same</source>
      <translation>変化なし</translation>
    </message>
    <message>
      <source>the stream ended</source>
      <translation>ストリームが終了しました</translation>
    </message>
    <message>
      <source>the stream holds no video</source>
      <translation>ストリームに映像がありません</translation>
    </message>
    <message>
      <source>the strip</source>
      <translation>一晩の図</translation>
    </message>
    <message>
      <source>this address does not give video</source>
      <translation>このアドレスからは映像が得られません</translation>
    </message>
    <message>
      <source>this address gives one picture: use the camera's video address</source>
      <translation>このアドレスは静止画1枚だけを返します。カメラの動画用アドレスを使ってください</translation>
    </message>
    <message>
      <source>this computer is on no network, or eyesign may not use it</source>
      <translation>このコンピューターがネットワークにつながっていないか、eyesign にネットワークの使用が許可されていません</translation>
    </message>
    <message>
      <source>this kind of file can only be read from its start</source>
      <translation>この種類のファイルは先頭からしか読めません</translation>
    </message>
    <message>
      <source>this stream is encrypted: use the camera's RTSP address</source>
      <translation>このストリームは暗号化されています。カメラの RTSP アドレスを使ってください</translation>
    </message>
    <message>
      <source>this stream is over 20 s behind: use the camera's RTSP address</source>
      <translation>このストリームは 20 秒以上遅れています。カメラの RTSP アドレスを使ってください</translation>
    </message>
    <message>
      <source>type an IP address such as 192.168.1.20, or a stream's address that starts with rtsp:// or http://</source>
      <translation>192.168.1.20 のような IP アドレスか、rtsp:// または http:// で始まるストリームのアドレスを入力してください</translation>
    </message>
    <message>
      <source>undefined</source>
      <translation>算出できません</translation>
    </message>
    <message>
      <source>videos before the latest {hours} hours: {count}</source>
      <translation>最新の {hours} 時間より前の動画: {count}</translation>
    </message>
    <message>
      <source>videos that this detector has not indexed: {count}</source>
      <translation>この検出器の索引がない動画: {count}</translation>
    </message>
    <message>
      <source>videos whose file has moved or gone: {count}</source>
      <translation>ファイルが移動または削除された動画: {count}</translation>
    </message>
    <message>
      <source>within {number} min</source>
      <translation>{number} 分以内</translation>
    </message>
    <message>
      <source>without {signs}</source>
      <translation>{signs}を除く</translation>
    </message>
    <message>
      <source>{cause} Teach again on the People page, or with eyesign teach.</source>
      <translation>{cause}「人」ページ、または eyesign teach でもう一度教えてください。</translation>
    </message>
    <message>
      <source>{cluster}, {length} after “{care}”</source>
      <translation>{cluster}（「{care}」の {length}後）</translation>
    </message>
    <message>
      <source>{confirmed} (+{unreviewed} unreviewed)</source>
      <translation>{confirmed}（未判定 +{unreviewed}）</translation>
    </message>
    <message>
      <source>{count} ({confirmed} confirmed)</source>
      <translation>{count}（確認済み {confirmed}）</translation>
    </message>
    <message>
      <source>{count} alarms</source>
      <translation>アラーム {count} 回</translation>
    </message>
    <message>
      <source>{count} alarms were answered, typically after {wait} and at most {longest}.</source>
      <translation>アラーム {count} 回が確認されました。確認までの時間はおおむね {wait}、最長 {longest}でした。</translation>
    </message>
    <message>
      <source>{count} at {first}</source>
      <translation>{first} に {count} 件</translation>
    </message>
    <message>
      <source>{count} clusters, of which the largest: {clusters}.</source>
      <translation>続けて起きた時間帯が {count} 回あり、多い順に選ぶと：{clusters}。</translation>
    </message>
    <message>
      <source>{count} clusters: {clusters}.</source>
      <translation>続けて起きた時間帯が {count} 回：{clusters}。</translation>
    </message>
    <message>
      <source>{count} confirmed</source>
      <translation>確認済み {count} 件</translation>
    </message>
    <message>
      <source>{count} episodes</source>
      <translation>エピソード {count} 件</translation>
    </message>
    <message>
      <source>{count} frames a second</source>
      <translation>毎秒 {count} フレーム</translation>
    </message>
    <message>
      <source>{count} from {first} to {last}</source>
      <translation>{first}〜{last} に {count} 件</translation>
    </message>
    <message>
      <source>{count} in all, with the unsure ones</source>
      <translation>計 {count} 件（不明を含む）</translation>
    </message>
    <message>
      <source>{count} in all; {false} marked false left out</source>
      <translation>計 {count} 件（誤り {false} 件を除く）</translation>
    </message>
    <message>
      <source>{count} marked false and left out</source>
      <translation>誤り {count} 件を除く</translation>
    </message>
    <message>
      <source>{count} more rows are in the CSV and XLSX exports.</source>
      <translation>残りの {count} 行は CSV と XLSX の書き出しにあります。</translation>
    </message>
    <message>
      <source>{count} not reviewed</source>
      <translation>未判定 {count} 件</translation>
    </message>
    <message>
      <source>{count} of the episodes came within 30 min after “{care}”.</source>
      <translation>エピソードのうち {count} 件は「{care}」の後 30 分以内でした。</translation>
    </message>
    <message>
      <source>{count} of {all} care notes</source>
      <translation>ケアのメモ {all} 件のうち {count} 件</translation>
    </message>
    <message>
      <source>{count} phones are paired already. Remove one first, in the computer's Settings or with “eyesign phones --remove NAME”. Then open this link again.</source>
      <translation>すでに{count}台が登録されています。コンピューターの設定か「eyesign phones --remove 名前」で1台削除してから、このリンクをもう一度開いてください。</translation>
    </message>
    <message>
      <source>{count} recordings</source>
      <translation>{count} 件の録画</translation>
    </message>
    <message>
      <source>{count} reviewed</source>
      <translation>{count} 件確認済み</translation>
    </message>
    <message>
      <source>{count} squeezes held back</source>
      <translation>閉眼 {count} 回の通知を控えました</translation>
    </message>
    <message>
      <source>{count} times since {time}</source>
      <translation>{time} から {count} 回</translation>
    </message>
    <message>
      <source>{count} unsure</source>
      <translation>不明 {count} 件</translation>
    </message>
    <message>
      <source>{device} cannot be opened, so alerts will be silent.</source>
      <translation>{device} を開けないため、アラートの音は鳴りません。</translation>
    </message>
    <message>
      <source>{device}: only {percent}% volume. Turn it up.</source>
      <translation>{device}：音量が {percent}% しかありません。上げてください。</translation>
    </message>
    <message>
      <source>{done} of {count} reviewed</source>
      <translation>確認済み {done}/{count}</translation>
    </message>
    <message>
      <source>{doubt}, so the start time may be wrong. Check it with Set times.</source>
      <translation>{doubt}。開始時刻が違うかもしれません。「時刻を設定」で確認してください。</translation>
    </message>
    <message>
      <source>{episodes} ({verdicts}).</source>
      <translation>{episodes}（{verdicts}）。</translation>
    </message>
    <message>
      <source>{episodes}.</source>
      <translation>{episodes}。</translation>
    </message>
    <message>
      <source>{free} GB is free for the log.</source>
      <translation>記録用の空きは {free} GB です。</translation>
    </message>
    <message>
      <source>{hours} h</source>
      <translation>{hours} 時間</translation>
    </message>
    <message>
      <source>{hours} h {minutes} min</source>
      <translation>{hours} 時間 {minutes} 分</translation>
    </message>
    <message>
      <source>{left} of {count} left</source>
      <translation>残り {left}/{count}</translation>
    </message>
    <message>
      <source>{minutes} min</source>
      <translation>{minutes} 分</translation>
    </message>
    <message>
      <source>{missing} of {count} verdicts could not be tried: their video is gone, or the eyes were not seen in it.</source>
      <translation>判定 {count} 件のうち {missing} 件は試せませんでした。動画が残っていないか、目が映っていません。</translation>
    </message>
    <message>
      <source>{name} has dropped out, so no phone will ring.</source>
      <translation>{name} との接続が切れました。鳴るスマートフォンがありません。</translation>
    </message>
    <message>
      <source>{name} is listening.</source>
      <translation>{name} は受信中です。</translation>
    </message>
    <message>
      <source>{name} is not listening. Open its page and turn sound on.</source>
      <translation>{name} は受信していません。ページを開いて音をオンにしてください。</translation>
    </message>
    <message>
      <source>{name} is paired.</source>
      <translation>{name} を登録しました。</translation>
    </message>
    <message>
      <source>{name} refuses pictures. Switch them off in Settings.</source>
      <translation>{name} は画像を受け付けません。設定で画像をオフにしてください。</translation>
    </message>
    <message>
      <source>{name} stays on the previous detector, which cannot judge a face from the side.</source>
      <translation>{name} さんは、横顔を判定できない以前の検出器のままです。</translation>
    </message>
    <message>
      <source>{name} takes eyesign's messages.</source>
      <translation>{name} は eyesign のメッセージを受け付けています。</translation>
    </message>
    <message>
      <source>{name} was taught on another detector, so no lesson is in use.</source>
      <translation>{name} さんの学習は別の検出器で行われたため、使われていません。</translation>
    </message>
    <message>
      <source>{name} was taught with other eyes to judge, so a sign may be missed.</source>
      <translation>{name} さんの学習は判定する目が異なる設定で行われたため、サインを見逃すことがあります。</translation>
    </message>
    <message>
      <source>{name} · episodes: {count} · observed: {time}</source>
      <translation>{name} · エピソード {count} 件 · 観察 {time}</translation>
    </message>
    <message>
      <source>{name}: an alarm waits for your answer.</source>
      <translation>{name}：アラームが応答を待っています。</translation>
    </message>
    <message>
      <source>{name}: marked at {time}, but the eyes and brows hardly changed. Check the pictures.</source>
      <translation>{name}: {time} に印を付けましたが、目と眉はほとんど変化していません。画像を確かめてください。</translation>
    </message>
    <message>
      <source>{name}: marked at {time}.</source>
      <translation>{name}: {time} に印を付けました。</translation>
    </message>
    <message>
      <source>{name}: the alarm of {time} was never answered.</source>
      <translation>{name}：{time} のアラームはまだ確認されていません。</translation>
    </message>
    <message>
      <source>{name}: the entry of {time} could not be stored.</source>
      <translation>{name}: {time} の記録を保存できませんでした。</translation>
    </message>
    <message>
      <source>{name}: the episode at {time} is confirmed.</source>
      <translation>{name}: {time} のエピソードを確認済みにしました。</translation>
    </message>
    <message>
      <source>{name}: the eyes are in view.</source>
      <translation>{name}：目が見えています。</translation>
    </message>
    <message>
      <source>{name}: the eyes cannot be seen.</source>
      <translation>{name}：目が見えません。</translation>
    </message>
    <message>
      <source>{name}: the face was not seen in the last {seconds} s, so nothing was marked.</source>
      <translation>{name}: 直前の {seconds} 秒間は顔が見えていなかったため、印は付けていません。</translation>
    </message>
    <message>
      <source>{note} (deleted)</source>
      <translation>{note}（削除済み）</translation>
    </message>
    <message>
      <source>{number} squeezes</source>
      <translation>閉眼 {number} 回</translation>
    </message>
    <message>
      <source>{observed} of {whole}</source>
      <translation>{whole} のうち {observed}</translation>
    </message>
    <message>
      <source>{pace}: episodes and their lengths are not to be trusted.</source>
      <translation>{pace}: エピソードとその長さは信頼できません。</translation>
    </message>
    <message>
      <source>{percent}% higher</source>
      <translation>{percent}% 増</translation>
    </message>
    <message>
      <source>{percent}% lower</source>
      <translation>{percent}% 減</translation>
    </message>
    <message>
      <source>{rate} an hour</source>
      <translation>1時間に {rate} 回</translation>
    </message>
    <message>
      <source>{reason} ({length})</source>
      <translation>{reason}（{length}）</translation>
    </message>
    <message>
      <source>{recorded} of recorded time, {period} of these days</source>
      <translation>録画時間の {recorded}、期間全体の {period}</translation>
    </message>
    <message>
      <source>{seconds} s</source>
      <translation>{seconds} 秒</translation>
    </message>
    <message>
      <source>{sign} (taught on {day})</source>
      <translation>{sign}（{day} に学習）</translation>
    </message>
    <message>
      <source>{sign}, held back</source>
      <translation>{sign}（通知を保留）</translation>
    </message>
    <message>
      <source>{sign}: the score reached {score}, and the threshold is {threshold}.</source>
      <translation>{sign}: スコアは {score} に達しました（しきい値 {threshold}）。</translation>
    </message>
    <message>
      <source>{stored} of {count} verdicts could not be run again, and go by what was stored.</source>
      <translation>{count} 件の判定のうち {stored} 件は再実行できなかったため、保存された内容で判断しています。</translation>
    </message>
    <message>
      <source>{times} times as high</source>
      <translation>{times} 倍</translation>
    </message>
    <message>
      <source>{video} at {time}</source>
      <translation>{video} の {time}</translation>
    </message>
  </context>
</TS>